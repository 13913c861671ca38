"""Where a column came from, for messages about its cells."""

from typing import NamedTuple

import pyarrow as pa

from whichway.core.arrays import Array


class Context(NamedTuple):
    """A column's name, the word and the numbers for its places, and a list to add notes to."""

    name: str
    word: str
    places: Array
    notes: list[str]

    def first(self, text: pa.Array, where: Array) -> str:
        """The first cell at which `where` holds, as in "'1,234' in line 7 of price"."""
        at = int(where.argmax())
        return f"{text[at].as_py()[:40]!r} in {self.word} {self.places[at]} of {self.name}"
