"""Guesses at the next tokens. They ride along in a pass, and can change its cost but never its result."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import count

from ..models.tree import Node

_CONTEXT = 3
# Rough chances that a guess is right, by how many tokens of context it matched. They only rank the guesses.
_FROM_SUGGESTION = (0.0, 0.5, 0.75, 0.92)
_FROM_HINT = (0.0, 0.3, 0.5, 0.7)
_RESUMING = (0.12, 0.25, 0.14, 0.08)
_WORTH_A_ROW = 0.06

Followers = dict[tuple[int, ...], list[int]]  # the tokens that came after each context, the latest first


def _context(node: Node | None) -> tuple[int, ...]:
    tokens: tuple[int, ...] = ()
    while node and len(tokens) < _CONTEXT:
        tokens, node = (node.token, *tokens), node.parent
    return tokens


def _note(followers: Followers, context: Sequence[int], token: int) -> None:
    for size in range(1, len(context) + 1):
        key = tuple(context[-size:])
        known = followers.get(key)
        if not known or known[0] != token:
            followers[key] = [token, *known[:1]] if known else [token]


class Drafter:
    """After a correction the model mostly returns to what it said before, and it copies names from the source."""

    def __init__(self, source: Sequence[int], ends: frozenset[int]) -> None:
        self._ends = ends
        self._said: Followers = {}
        self._hinted: Followers = {}
        self._latest: list[Node] = []
        self.hint(source)

    def hint(self, tokens: Sequence[int]) -> None:
        """A text that the translation is likely to repeat in part."""
        for index in range(1, len(tokens)):
            _note(self._hinted, tokens[max(0, index - _CONTEXT) : index], tokens[index])

    def remember(self, suggestion: Node) -> None:
        path: list[Node] = []
        node: Node | None = suggestion
        while node:
            path.append(node)
            node = node.parent
        path.reverse()
        tokens = [node.token for node in path]
        # Backwards, so that of two places with one context the earlier, which comes up first, is the first guess.
        for index in range(len(path) - 1, max(self._shared(suggestion) - 1, 0), -1):
            _note(self._said, tokens[max(0, index - _CONTEXT) : index], tokens[index])
        self._latest = path

    def observe(self, nodes: Iterable[Node]) -> None:
        """Learn from every prediction, also those after a wrong guess or in a beam that lost."""
        for node in nodes:
            if node.best is not None:
                _note(self._hinted, _context(node), node.best)

    def guesses(self, nodes: Sequence[Node], rows: int, max_depth: int) -> list[Node]:
        """The `rows` nodes likeliest to be needed after `nodes`, parents first."""
        order = count()
        queue = [(-1.0, next(order), node, None) for node in nodes]
        frontier: list[tuple[float, int, Node, int | None]] = list(queue)
        chosen: list[Node] = []
        while frontier and len(chosen) < rows:
            chance, _, node, token = heapq.heappop(frontier)
            if token is not None:
                node = node.child(token)
                chosen.append(node)
            if node.depth < max_depth:
                for option, likelihood in self._options(node, resuming=token is None).items():
                    if -chance * likelihood >= _WORTH_A_ROW and option not in self._ends:
                        heapq.heappush(frontier, (chance * likelihood, next(order), node, option))
        return chosen

    def _options(self, node: Node, resuming: bool) -> dict[int, float]:
        context = _context(node)
        candidates: list[tuple[float, int]] = []
        for followers, rates in ((self._said, _FROM_SUGGESTION), (self._hinted, _FROM_HINT)):
            for size in range(len(context), 0, -1):
                if tokens := followers.get(context[-size:]):
                    candidates += [(rates[size] * 0.7**rank, token) for rank, token in enumerate(tokens)]
                    break
        if resuming and self._latest:
            # A new word mostly replaces one or two of the last suggestion, which then goes on.
            place = self._resume_at(node)
            candidates += [(rate, old.token) for rate, old in zip(_RESUMING, self._latest[place:], strict=False)]
        options: dict[int, float] = {}
        left = 1.0
        for rate, token in sorted(candidates, reverse=True):
            options[token] = options.get(token, 0.0) + left * rate
            left *= 1 - rate
        return options

    def _shared(self, node: Node | None) -> int:
        """How many tokens the path to `node` shares with the last suggestion."""
        while node and (node.depth >= len(self._latest) or self._latest[node.depth] is not node):
            node = node.parent
        return node.depth + 1 if node else 0

    def _resume_at(self, node: Node) -> int:
        """The place in the last suggestion up to which the path to `node` has used it."""
        place = self._shared(node)
        fresh: list[int] = []
        step: Node | None = node
        while step and step.depth >= place:
            fresh.append(step.token)
            step = step.parent
        old = [node.token for node in self._latest]
        for token in reversed(fresh):
            if token in old[place : place + 5]:
                place = old.index(token, place) + 1
        return place
