"""What each row is like, beside the commonest kind of row."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.core.arrays import Array
from whichway.reading import dates, numbers
from whichway.reading.cells import NO_VALUE, WHITESPACE, Cells, commonest, evenly, mask

MISSING, VALUE, WORD = range(3)
_VALUE = f"(?i)^({numbers.LOOKS})$|{dates.MOMENT}"


def kinds(flat: pa.Array) -> Array:
    """Whether each cell is missing, a number or date, or anything else."""
    found = np.full(len(flat), VALUE, np.int8)
    _, ends, content = flat.buffers()
    ends = np.frombuffer(ends, np.int32)[flat.offset : flat.offset + len(flat) + 1]
    sure = np.zeros(len(flat), bool)
    if content is not None and content.size:
        # Most cells start and end like a number, which is far quicker to see than to match.
        text = np.frombuffer(content, np.uint8)
        first, last = text.take(ends[:-1], mode="clip"), text.take(ends[1:] - 1, mode="clip")
        sure = ((first - ord("0") < 10) | (first == ord("-"))) & (last - ord("0") < 10)
        sure &= ends[1:] > ends[:-1]
    coded = flat.filter(~sure).dictionary_encode()
    blank, value = (mask(pc.match_substring_regex(coded.dictionary, p)) for p in (NO_VALUE, _VALUE))
    found[~sure] = np.select([blank, value], [MISSING, VALUE], WORD)[coded.indices.to_numpy()]
    return found


class Rows:
    """The rows of `cells`, compared with the typical row of data.

    Attributes
    ----------
    width, valued
        The typical row's number of cells, and the columns that hold numbers or dates.
    values, words
        How many of each a row has in those columns.
    fits, solid, wordy
        Whether a row has about the typical width; is surely data; is a line of text.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells, self._kinds = cells, kinds(cells.flat)
        filled = np.flatnonzero(cells.reach)
        if not len(filled):
            raise ValueError("it holds no data")
        some = filled[evenly(len(filled), 400)]
        # Rows vote with their values, so that a long preamble does not outvote a short table.
        votes = np.array([(self.kinds(i) == VALUE).sum() for i in some])
        labels = 10 * np.count_nonzero(votes) < len(some)
        self.width = commonest(np.repeat(cells.counts[some], 1 if labels else votes))
        like = some[cells.counts[some] == self.width]
        # A header is a large share of a short file, so the first third has no vote.
        self.sample = like[len(like) // 3 :]
        seen = np.array([self.kinds(i) for i in self.sample])
        self.used = int((seen != MISSING).any(axis=0).sum())
        self.valued = np.flatnonzero((seen == VALUE).sum(axis=0) > (seen == WORD).sum(axis=0))

        self.values, self.words = np.zeros((2, len(cells)), np.int32)
        opens_with_word = np.zeros(len(cells), bool)
        for j in self.valued[::-1]:
            kind = self._kinds.take(cells.offsets[:-1] + j, mode="clip") * (cells.counts > j)
            opens_with_word = kind == WORD
            self.values += kind == VALUE
            self.words += opens_with_word
        self.opens_with_word = opens_with_word
        exact = self.fits = cells.counts == self.width
        if cells.separator != WHITESPACE:
            self.fits = (cells.reach <= self.width) & (2 * cells.counts > self.width)
        self.solid = self.fits & (self.values > self.words)
        self.wordy = ((self.words > 0) & (self.values == 0)) | (~exact & opens_with_word)
        if len(self.valued):
            self.wordy |= (cells.counts <= self.valued[0]) & (cells.reach > 0)
        self.solid &= ~self.wordy

    def kinds(self, number: int) -> Array:
        return self._kinds[self.cells.offsets[number] : self.cells.offsets[number + 1]]

    def words_of(self, number: int) -> list[str]:
        """A row's words in the columns that hold values."""
        row, kind = self.cells.row(number), self.kinds(number)
        return [row[j] for j in self.valued if j < len(row) and kind[j] == WORD]

    def has_new_word(self, number: int) -> bool:
        """Whether a row has a word where values belong, other than a code that other rows use."""
        row, words = self.cells.row(number), set(self.words_of(number))
        if not words:
            return False
        others = np.flatnonzero((self.words > 0) & (self.values > 0) & self.fits)
        for other in others[evenly(len(others))]:
            if self.cells.row(other) != row:
                words -= set(self.words_of(other))
        return bool(words)
