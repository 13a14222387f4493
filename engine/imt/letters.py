"""The model's chance of each next byte, summed over the ways in which tokens can spell the word so far."""

import math
from typing import NamedTuple

import numpy as np

from ..models.tree import Need, Node
from .recall import END
from .search import ROWS_PER_PASS, Search, Steps

_PATHS = 4
_LEAST_SHARE = 0.02
_KEPT_VALUES = 800_000
_ROWS_AHEAD = 3


class Path(NamedTuple):
    node: Node
    pending: bytes  # written since `node`; the next token starts with it and goes on
    weight: float


class TextPoint(NamedTuple):
    """The text so far, the token paths that spell it, and the chance of each next byte."""

    text: bytes
    paths: list[Path]
    chances: np.ndarray  # [END + 1]
    surprisal: float  # of the word so far
    unknown: float = 0.0  # the chance that the next letter is one that the model lacks


class Speller:
    def __init__(self, search: Search, start: Node) -> None:
        self._search, self._start, self._vocabulary = search, start, search.writer.vocabulary
        self._tables: dict[Node, tuple[np.ndarray, float, float]] = {}
        self._order = self._vocabulary.by_spelling.numpy()
        first = self._vocabulary.encode("a")[0]
        self._opening = b" " if self._vocabulary.pieces[first].startswith(b" ") else b""

    def begin(self, text: str) -> Steps[TextPoint]:
        start = self._search.writer.begin(self._start, text, complete=False)
        if start.node.depth > self._search.max_depth:
            return TextPoint(start.text, [], np.zeros(END + 1), 0.0)
        pending = self._opening if not text.strip() else b" " if text[-1].isspace() else b""
        point = yield from self._settle(b"", [Path(start.node, pending, 1.0)], 0.0)
        for byte in start.typed:
            point = yield from self._follow(point, byte)
        return point._replace(text=start.text)

    def advance(self, point: TextPoint, byte: int) -> Steps[TextPoint]:
        point = yield from self._follow(point, byte)
        whole = point.text.decode(errors="ignore")
        if point.paths or whole.encode() != point.text:
            return point
        return (yield from self.begin(whole))  # no token spells it, so the tokenizer decides what the model reads

    def _follow(self, point: TextPoint, byte: int) -> Steps[TextPoint]:
        paths = [Path(node, pending + bytes([byte]), weight) for node, pending, weight in point.paths]
        surprisal = 0.0 if byte == ord(" ") else point.surprisal - math.log(max(point.chances[byte], 1e-9))
        return (yield from self._settle(point.text + bytes([byte]), paths, surprisal))

    def _settle(self, text: bytes, paths: list[Path], surprisal: float) -> Steps[TextPoint]:
        """A path whose pending bytes are a whole token also goes on after that token."""
        yield from self._read(paths)
        options: list[tuple[float, Path]] = []
        for path in paths:
            table, branches = self._tables[path.node][0], self._vocabulary.branches(path.pending)
            options.append((path.weight * float(table[branches.exact.stop : branches.stop].sum()), path))
            for index in branches.exact if path.pending and path.node.depth < self._search.max_depth else ():
                weight = path.weight * float(table[index])
                options.append((weight, Path(path.node.child(int(self._order[index])), b"", weight)))
        options.sort(key=lambda option: -option[0])
        total = sum(mass for mass, _ in options)
        paths = [
            path._replace(weight=path.weight / total) for mass, path in options[:_PATHS] if mass > _LEAST_SHARE * total
        ]
        yield from self._read(paths)
        chances, unknown = np.zeros(END + 1), 0.0
        for node, pending, weight in paths:
            (table, end, lacking), branches = self._tables[node], self._vocabulary.branches(pending)
            if len(branches.starts):
                sums = np.add.reduceat(table[branches.exact.stop : branches.stop], branches.starts)
                chances[branches.next_bytes] += weight * sums.astype(float)
            chances[END] += 0.0 if pending else weight * end
            unknown += 0.0 if pending else weight * lacking
        total = max(chances.sum(), 1e-30)
        return TextPoint(text, paths, chances / total, surprisal, unknown / (total + unknown))

    def _read(self, paths: list[Path]) -> Steps[None]:
        for path in paths:  # the latest used are the last to be dropped
            if path.node in self._tables:
                self._tables[path.node] = self._tables.pop(path.node)
        nodes = [path.node for path in paths if path.node not in self._tables]
        if any(node.logits is None for node in nodes):
            yield Need(nodes, logits=True, guess=lambda: self._guesses(paths, nodes))
        for node in nodes:
            assert node.logits is not None
            picked = node.logits.softmax(0).index_select(0, self._vocabulary.spelling_order(node.logits.device))
            table, ends, unknown = np.split(
                picked.cpu().numpy(), np.cumsum([len(self._order), len(self._vocabulary.ends)])
            )
            self._tables[node] = table, sum(ends.tolist()), float(unknown.sum())
        while len(self._tables) > max(3 * _PATHS, _KEPT_VALUES // len(self._order)):
            del self._tables[next(iter(self._tables))]

    def _guesses(self, paths: list[Path], nodes: list[Node]) -> list[Node]:
        drafter, ahead = self._search.drafter, self._ahead(paths)
        missing = [node for node in nodes if node.state is None]
        rows = ROWS_PER_PASS - len(missing) - len(ahead)
        return ahead + (drafter.guesses(missing + ahead[:1], rows, self._search.max_depth) if drafter else [])

    def _ahead(self, paths: list[Path]) -> list[Node]:
        """The likeliest longer tokens, which the next few bytes would otherwise ask for one pass at a time."""
        options = []
        for node, pending, weight in paths:
            if node in self._tables and node.depth < self._search.max_depth:
                branches = self._vocabulary.branches(pending)
                shares = self._tables[node][0][branches.exact.stop : branches.stop]
                for index in np.flatnonzero(shares > _LEAST_SHARE / weight).tolist():
                    options.append((weight * shares[index], node.child(int(self._order[branches.exact.stop + index]))))
        options.sort(key=lambda option: -option[0])
        return [node for _, node in options if node.state is None][:_ROWS_AHEAD]
