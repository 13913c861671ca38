"""The estimators of transfer entropy that are compared."""

from typing import Any, NamedTuple


class Method(NamedTuple):
    """An index, the factor that turns it into nats, and options that it is always given."""

    index_name: str
    to_nats: float
    options: dict[str, Any]


METHODS = {
    "tende": Method("tende", 1.0, {"progress": False}),
    "te_ksg": Method("te_ksg", 1.0, {}),
    "gaussian": Method("granger", 0.5, {}),
}
