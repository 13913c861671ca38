"""The compiled loops around the counting core.

They share one file because Numba's cache would miss an edit to a callee in a sibling file.
"""

import numpy as np

from whichway.core.arrays import Array
from whichway.core.compiled import inline, kernel
from whichway.core.kernels.counting import SMALL_TABLE, table_information

UNUSABLE = 1 << 29
"""The code of a row that is left out: beyond any table, and safe to add to itself."""

_CHUNK = 2048
_COPIES = 4


@kernel
def narrow(values: Array, out: Array) -> tuple[int, int, int]:
    """Copy the low bytes. Returns the extremes, and a bit for each value modulo 64 that occurs."""
    low = high = np.int64(values[0])
    seen = np.int64(0)
    for i in range(len(values)):
        value = np.int64(values[i])
        low, high = min(low, value), max(high, value)
        seen |= np.int64(1) << (value & 63)
        out[i] = value
    return int(low), int(high), int(seen)


@kernel
def integers(values: Array, out: Array) -> tuple[int, int]:
    """Copy the floats that are int32 values. Returns how many others are NaN, and are not."""
    absent = others = 0
    for i in range(len(values)):
        value = values[i]
        out[i] = value if abs(value) < 2.0**31 else 0.0
        absent += value != value
        others += out[i] != value
    return absent, others - absent


@kernel
def recode(codes: Array, table: Array) -> None:
    for i in range(len(codes)):
        codes[i] = table[codes[i]]


@kernel
def roll(values: Array, ends: Array, lengths: Array, shift: int) -> Array:
    """`numpy.roll` within each trial. The trials had `lengths` before any gaps were closed."""
    out, start = np.empty_like(values), 0
    for trial, end in enumerate(ends):
        if end > start:
            step = _step(shift, end - start, lengths[trial])
            _copy(values[start : end - step], out[start + step : end])
            _copy(values[end - step : end], out[start : start + step])
        start = end
    return out


@inline
def _step(shift: int, kept: int, length: int) -> int:
    """The same share of the `kept` samples as `shift` is of them all, and 0 only if that is 0."""
    shift %= length
    if kept == length or not shift:
        return shift
    return min(max((2 * shift * kept + length) // (2 * length), 1), kept - 1)


@inline
def _copy(values: Array, out: Array) -> None:
    for i in range(len(values)):
        out[i] = values[i]


@inline
def _copies(cells: int) -> int:
    """Successive rows go to different copies of a small table, so none waits for the last."""
    return _COPIES if cells <= SMALL_TABLE // _COPIES else 1


@kernel
def information(channels: Array, taps: Array, sizes: Array, keep: Array, shape: Array) -> float:
    """The estimate in bits, straight from the series. A row's taps are the digits of its cell."""
    cells = shape[0] * shape[1] * shape[2]
    mask, spill = _copies(cells) - 1, np.uint32(_copies(cells) * cells)
    table, buffer = np.zeros(spill + 1, np.int32), np.empty(_CHUNK, np.uint32)
    for start in range(0, len(keep), _CHUNK):
        kept = keep[start : start + _CHUNK]
        for i in range(len(kept)):
            buffer[i] = i & mask
        for tap in range(len(taps)):
            line, size = channels[taps[tap, 0]][taps[tap, 1] + start :], sizes[taps[tap, 0]]
            for i in range(len(kept)):
                buffer[i] = buffer[i] * size + line[i]
        for i in range(len(kept)):
            buffer[i] = buffer[i] if kept[i] else spill
        for i in range(len(kept)):
            table[buffer[i]] += 1
    return _bits(table, shape, len(keep))


@kernel
def short_information(pair: Array, own: int, history: int, lag: int) -> float:
    """`information` for a source and a target of integers, or NaN if they need more than that."""
    back, length = max(own, lag + history - 1), pair.shape[1]
    codes, sizes = np.empty(pair.shape, np.uint8), np.empty(2, np.uint32)
    for series in range(2):
        low, high, _ = narrow(pair[series], codes[series])
        if float(high) - float(low) >= 64 or not 0 <= high - low < 64:
            return np.nan
        sizes[series] = high - low + 1
        for i in range(length):
            codes[series, i] = pair[series, i] - low
    given, past = float(sizes[1]) ** own, float(sizes[0]) ** history
    if back >= length or given * sizes[1] * past > SMALL_TABLE:
        return np.nan
    taps, keep = np.empty((own + 1 + history, 2), np.int64), np.empty(length - back, np.bool_)
    for tap in range(len(taps)):
        taps[tap, 0] = tap <= own
        taps[tap, 1] = back - own + tap if tap <= own else back - lag - (tap - own - 1)
    keep[:] = True
    shape = np.empty(3, np.int64)
    shape[0], shape[1], shape[2] = given, sizes[1], past
    return information(codes, taps, sizes, keep, shape)


@kernel
def shifted_information(
    rest: Array, past: Array, ends: Array, lengths: Array, shape: Array, shifts: Array
) -> Array:
    """The estimate for each shift of `past`. A row's cell is `rest + past`."""
    cells = shape[0] * shape[1] * shape[2]
    mask, spill = _copies(cells) - 1, np.uint32(_copies(cells) * cells)
    table, buffer = np.empty(spill + 1, np.int32), np.empty(_CHUNK, np.uint32)
    spaced, out = np.empty_like(rest), np.empty(len(shifts))
    for i in range(len(rest)):
        spaced[i] = rest[i] + (i & mask) * cells
    for number, shift in enumerate(shifts):
        table[:] = 0
        start = 0
        for trial, end in enumerate(ends):
            if end > start:
                step = _step(shift, end - start, lengths[trial])
                _count(spaced[start + step : end], past[start : end - step], buffer, table)
                _count(spaced[start : start + step], past[end - step : end], buffer, table)
            start = end
        out[number] = _bits(table, shape, len(rest))
    return out


@inline
def _count(rest: Array, past: Array, buffer: Array, table: Array) -> None:
    spill = np.uint32(len(table) - 1)
    for start in range(0, len(rest), _CHUNK):
        some, others = rest[start : start + _CHUNK], past[start : start + _CHUNK]
        for i in range(len(some)):
            buffer[i] = min(np.uint32(some[i] + others[i]), spill)
        for i in range(len(some)):
            table[buffer[i]] += 1


@kernel
def _bits(table: Array, shape: Array, candidates: int) -> float:
    """From the copies of a table, followed by the count of rows left out."""
    cells, rows = shape[0] * shape[1] * shape[2], candidates - table[-1]
    for copy in range(1, _copies(cells)):
        other = table[copy * cells :]
        for cell in range(cells):
            table[cell] += other[cell]
    cube = table[:cells].reshape((shape[0], shape[1], shape[2]))
    nats = table_information(cube)
    return max(nats, 0.0) / (rows * np.log(2)) if rows else np.nan


@kernel
def log_ratios(counts: tuple[Array, ...], codes: tuple[Array, ...]) -> Array:
    """For each row, log₂ of its first two variables' counts over its last two's."""
    out = np.empty(len(codes[0]))
    for i in range(len(out)):
        above = counts[0][np.uintp(codes[0][i])] * counts[1][np.uintp(codes[1][i])]
        below = counts[2][np.uintp(codes[2][i])] * counts[3][np.uintp(codes[3][i])]
        out[i] = np.log2(above / below) if above != below else 0.0
    return out
