"""The number of edits in TER, by Tercom's rules as sacreBLEU follows them.

A text is a string with one character for each word. Tercom's edit distance keeps to a band around the diagonal. The
plain distance is far quicker, and gives the same alignment wherever that stays in the band.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

_LONGEST_SHIFT, _FARTHEST_SHIFT, _MOST_TRIED, _BAND = 10, 50, 1000, 25
_OUTSIDE = 10**6

Step = Callable[[int, int], bool]  # whether an optimal path may enter this cell of the table in a certain way


class _Alignment(NamedTuple):
    distance: int
    places: list[int]  # for each length of the reference's start, that of the output's
    surplus: bytearray  # the output's wrong words
    missing: bytearray  # the reference's


class _Shift(NamedTuple):
    preference: tuple[int, int, int]  # among equally good ones, the least
    text: str


class _Reference:
    def __init__(self, text: str, output_size: int) -> None:
        self.text, self._positions = text, defaultdict[str, list[int]](list)
        for position, word in enumerate(text):
            self._positions[word].append(position)
        self._bits = {word: sum(1 << position for position in own) for word, own in self._positions.items()}
        ratio, end = len(text) / output_size, len(text) + 1
        reach = math.ceil(ratio / 2 + _BAND) if ratio / 2 > _BAND else _BAND
        centres = (math.floor(row * ratio) for row in range(1, output_size + 1))
        self._bands = [range(end), *(range(max(0, centre - reach), min(end, centre + reach)) for centre in centres)]
        self._bands[-1] = range(self._bands[-1].start, end)

    def _traced(self, output: str, is_diagonal: Step, is_down: Step) -> _Alignment | None:
        """From the table's last cell back to its first. None if that leaves the band."""
        row, column, text, bands = len(output), len(self.text), self.text, self._bands
        places, surplus, missing = [0] * (column + 1), bytearray(b"\1" * row), bytearray(b"\1" * column)
        distance = 0
        while row and column:
            if column not in bands[row]:
                return None
            places[column] = row
            if is_diagonal(row, column):
                row, column = row - 1, column - 1
                if output[row] == text[column]:
                    surplus[row] = missing[column] = 0
                    continue
            elif is_down(row, column):
                row -= 1
            else:
                column -= 1
            distance += 1
        return _Alignment(distance + row + column, places, surplus, missing) if column in bands[row] else None

    def _quickly_aligned(self, output: str) -> _Alignment | None:
        """By Myers's algorithm, in which a row of the table is a few integers with a bit for each cell."""
        rising = every = (1 << len(self.text)) - 1
        falling, diagonals, downs = 0, [0], [0]
        for word in output:
            same = self._bits.get(word, 0)
            level = (((same & rising) + rising) ^ rising) | same | falling
            more, less = falling | ~(level | rising), rising & level
            diagonals.append((same | ~level) << 1)
            more = more << 1 | 1
            downs.append(more)
            rising, falling = (less << 1 | ~(level | more)) & every, level & more & every
        return self._traced(
            output,
            lambda row, column: bool(diagonals[row] >> column & 1),
            lambda row, column: bool(downs[row] >> column & 1),
        )

    def _rows(self, outputs: Sequence[str]) -> Iterator[np.ndarray]:
        """The band's part of each row of the table, for all outputs at once."""
        words, wanted = (
            np.frombuffer(text.encode("utf-32-le"), np.int32) for text in ("".join(outputs), f"\0{self.text}")
        )
        columns = np.arange(len(wanted), dtype=np.int32)
        row = np.tile(np.insert(columns, 0, _OUTSIDE), (len(outputs), 1))  # from column -1 on
        yield row[:, 1:].copy()
        for word, band in zip(words.reshape(len(outputs), -1).T, self._bands[1:], strict=True):
            start, stop = band.start, band.stop
            costs = np.minimum(
                row[:, start:stop] + (word[:, None] != wanted[start:stop]), row[:, start + 1 : stop + 1] + 1
            )
            costs = np.minimum.accumulate(costs - columns[start:stop], axis=1) + columns[start:stop]
            row[:, start], row[:, start + 1 : stop + 1], row[:, stop + 1 : stop + 1 + len(band)] = (
                _OUTSIDE,
                costs,
                _OUTSIDE,
            )
            yield costs

    def aligned(self, output: str) -> _Alignment:
        if found := self._quickly_aligned(output):
            return found
        rows = [row[0].tolist() for row in self._rows([output])]

        def cell(row: int, column: int) -> int:
            return rows[row][column - self._bands[row].start] if column in self._bands[row] else _OUTSIDE

        found = self._traced(
            output,
            lambda row, column: (
                cell(row, column) == cell(row - 1, column - 1) + (output[row - 1] != self.text[column - 1])
            ),
            lambda row, column: cell(row, column) == cell(row - 1, column) + 1,
        )
        assert found
        return found

    def shifts(self, output: str, alignment: _Alignment) -> Iterator[_Shift]:
        """Moves of a wrong stretch to where the reference has it and the output lacks it."""
        _, places, surplus, missing = alignment
        text = self.text
        for start, word in enumerate(output):
            if 1 not in surplus[start : start + _LONGEST_SHIFT]:
                continue
            for there in self._positions.get(word, ()):
                if abs(there - start) > _FARTHEST_SHIFT:
                    continue
                is_surplus = is_missing = 0
                for size in range(1, min(_LONGEST_SHIFT, len(output) - start, len(text) - there) + 1):
                    if output[start + size - 1] != text[there + size - 1]:
                        break
                    is_surplus |= surplus[start + size - 1]
                    is_missing |= missing[there + size - 1]
                    if not (is_surplus and is_missing) or start < places[there + 1] <= start + size:
                        continue
                    moved, rest = output[start : start + size], output[:start] + output[start + size :]
                    for target, _ in groupby(places[there : there + size + 1]):
                        at = target - size if target > start + size else target
                        yield _Shift((-size, start, target), rest[:at] + moved + rest[at:])

    def best(self, texts: Sequence[str]) -> tuple[str, _Alignment]:
        """The first of those that are closest to the reference."""
        at_least = [Levenshtein.distance(text, self.text) for text in texts]
        text = texts[at_least.index(min(at_least))]
        if (alignment := self.aligned(text)).distance > min(at_least):
            for row in self._rows(texts):
                distances = row[:, -1]
            if (other := texts[int(distances.argmin())]) != text:
                return other, self.aligned(other)
        return text, alignment


def edits(output: str, reference: str) -> int:
    if not output or not reference:
        return len(output) + len(reference)
    wanted, shifts, tried = _Reference(reference, len(output)), 0, 0
    alignment = wanted.aligned(output)
    while options := list(islice(wanted.shifts(output, alignment), _MOST_TRIED - tried)):
        if (tried := tried + len(options)) == _MOST_TRIED:
            break
        shifted, after = wanted.best([option.text for option in sorted(options)])
        if after.distance >= alignment.distance:
            break
        output, alignment, shifts = shifted, after, shifts + 1
    return shifts + alignment.distance
