"""The delay at which a link starts.

Each sample of a smooth source stands in for its neighbours, so the delay that predicts best alone
need not be the first at which the source acts, nor one at which it acts at all.
"""

import numpy as np

from whichway.inference.conditional import LONG_HISTORY, Question
from whichway.inference.nodes import Node, Term
from whichway.inference.regression import Model

# A term counts if it is significant at this corrected level, and has this share of the largest.
_LEVEL, _SHARE = 0.01, 1 / 3
# A response counts from this many standard errors, and this share of its peak.
_ERRORS, _PEAK_SHARE = 3, 1 / 5
# A dense fit of every delay needs this many rows for each.
_ROWS_PER_COLUMN = 5


def onset(question: Question) -> tuple[int, Model]:
    """The delay, and the model in which the source's effect at that delay is to be read."""
    chosen, source = question.parents.mean, question.source
    model, terms = chosen.model, chosen.terms_of(source)
    level = max(np.log(_LEVEL), min(map(chosen.log_p, terms)))
    sizes = {term: model.part(term).std() for term in terms if chosen.log_p(term) <= level}
    clear = [term for term, size in sizes.items() if size >= _SHARE * max(sizes.values())]
    first = min(node.delay for term in clear for node in term.nodes if node.channel == source)

    # Beside a long history, a few terms at the wrong delays can predict as well as the right ones.
    sample, tried = model.design.sample, question.delays
    order, last = len(sample.past), max(term.nodes[0].delay for term in terms)
    window = tried[(tried >= first - order) & (tried <= last + order)].tolist()
    room = model.free > _ROWS_PER_COLUMN * len(window) and len(window) > 1
    if (
        order <= LONG_HISTORY
        or sample.levels is not None
        or not room
        or not all(t.linear for t in terms)
    ):
        return first, model
    others = model.only([term not in terms for term in model.terms])
    lines = [Term((Node(source, delay),)) for delay in window]
    if (place := _start_of_response(others, lines)) is None or window[place] == first:
        return first, model
    return window[place], others.plus(*lines[place:])


def _start_of_response(others: Model, lines: list[Term]) -> int | None:
    """Where the impulse response first rises towards its peak (Box and Jenkins 1970)."""
    design, sample = others.design, others.design.sample
    own = np.concatenate([sample.past, sample.clock]) * sample.weights
    columns = np.concatenate([design.columns(lines), own, design.columns(others.terms)])
    inverse = np.linalg.pinv(columns @ columns.T, hermitian=True)
    target = design.responses[0] * sample.weights
    slopes = inverse @ (columns @ target)
    error = np.sqrt(np.square(target - slopes @ columns).sum() / others.free * inverse[0, 0])
    response, memory = slopes[: len(lines)].copy(), slopes[len(lines) :][: len(sample.past)]
    for step in range(1, len(response)):
        back = min(step, len(memory))
        response[step] += memory[:back] @ response[step - 1 :: -1][:back]
    peak = response[abs(response).argmax()]
    risen = response * np.sign(peak) >= max(_ERRORS * error, _PEAK_SHARE * abs(peak))
    return int(risen.argmax()) if risen.any() else None
