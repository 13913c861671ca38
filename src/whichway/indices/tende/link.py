"""What one link's networks see, and the codes that keep or drop each block of it."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from whichway.indices.tende import network

FULL, RESTRICTED, MARGINAL = range(3)
"""The codes [1, 0, 0], [1, -1, 0] and [1, -1, -1] of the blocks future, source and given."""


class Batch(NamedTuple):
    """Some rows of a link, as folds by columns by rows.

    Under the Gaussian model, `future` is standard normal without the source. With the source, its
    mean is `shift` and its log standard deviation is `log_spread`.
    """

    future: Any
    shift: Any
    log_spread: Any
    inputs: Any
    dropped_from: Any

    def gaussian(self, code: Any) -> tuple[Any, Any]:
        """The mean and the log standard deviation under a code."""
        return self.shift * (code == FULL), self.log_spread * (code == FULL)

    def features(self, code: Any, *more: Any) -> Any:
        """A network's input: the code, what it lets through, and `more`."""
        flags = [code >= RESTRICTED, code >= MARGINAL, *more]
        folds, _, rows = self.future.shape
        shaped = [jnp.broadcast_arrays(one, jnp.zeros((folds, 1, rows)))[0] for one in flags]
        visible = network.bounded(self.inputs) * (code < self.dropped_from)
        return jnp.concatenate([*shaped, visible], axis=1, dtype=jnp.float32)


class Link(NamedTuple):
    """The columns of a `Batch` for all rows: folds by rows by parts by channels, and by inputs.

    An input is dropped by the codes from its `dropped_from` on.
    """

    model: Any
    inputs: Any
    dropped_from: Any

    def take(self, rows: Any) -> Batch:
        """Each fold's `rows`."""
        pick = jax.vmap(lambda table, at: table.at[at].get(mode="promise_in_bounds"))
        model, inputs = (jnp.moveaxis(pick(one, rows), 1, -1) for one in (self.model, self.inputs))
        return Batch(model[:, 0], model[:, 1], model[:, 2], inputs, self.dropped_from)
