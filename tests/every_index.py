"""The ids of all indices, as test parameters."""

from importlib.util import find_spec

import pytest

from whichway.indices import INDICES

_EXTRA = pytest.mark.skipif(not find_spec("jax"), reason="needs the extra `tende`")
NAMES = [pytest.param(name, marks=_EXTRA if name == "tende" else ()) for name in INDICES]
