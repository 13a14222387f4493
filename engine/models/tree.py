"""Everything a model has computed for a sentence, as a tree of tokens.

Suggestions, beams, drafts and scored translations are all paths in it, so what they share is computed once.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, batched

import numpy as np
import torch
from torch import Tensor

from .devices import batch_scale
from .network import Cache, Network, PassInput
from .output import argmax

# Logits are large and can be recomputed from a node's state, so only the latest are kept.
_KEPT_LOGITS = 4_000_000
_HEAD_ROWS = 128


class Node:
    """A token after a certain history, with what the model predicts next."""

    __slots__ = ("best", "children", "depth", "logits", "parent", "ranked", "slot", "state", "token")

    def __init__(self, parent: "Node | None", token: int) -> None:
        self.parent, self.token = parent, token
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: dict[int, Node] = {}
        self.slot: int | None = None
        self.state: Tensor | None = None
        self.best: int | None = None
        self.logits: Tensor | None = None
        self.ranked: list[tuple[int, float]] = []

    def child(self, token: int) -> "Node":
        node = self.children.get(token)
        if node is None:
            node = self.children[token] = Node(self, token)
        return node

    def descend(self, tokens: Iterable[int]) -> "Node":
        node = self
        for token in tokens:
            node = node.child(token)
        return node

    def path(self, tokens: Iterable[int]) -> list["Node"]:
        """This node, and the one after each token."""
        return list(accumulate(tokens, Node.child, initial=self))

    def log_probabilities(self) -> Tensor:
        assert self.logits is not None, "ask for logits in a Need first"
        return self.logits.log_softmax(0)


@dataclass(slots=True)
class Need:
    """What a search waits for: the best token after each of `nodes`, or all their logits."""

    nodes: list[Node]
    logits: bool = False
    guess: Callable[[], list[Node]] | None = None  # nodes likely needed next, which are nearly free in the same pass


class Tree:
    """One sentence's nodes, and which of them have keys and values in the cache."""

    def __init__(self, start: Sequence[int]) -> None:
        self.start = Node(None, start[0]).descend(start[1:])
        self.computed = 0
        self._cached: list[Node] = []
        self.visible = np.zeros((0, 0), dtype=bool)
        self.contents = np.zeros((2, 0), dtype=np.int64)  # each slot's position and token
        self.width = 0

    def admit(self, nodes: list[Node], keep: list[Node]) -> list[Node]:
        """Give slots to `nodes` and their uncached ancestors, parents first, taking them from unrelated branches."""
        live: set[Node] = set()
        fresh: list[Node] = []
        for node in nodes:
            fresh += reversed([ancestor for ancestor in _new_ancestors(node, live) if ancestor.slot is None])
        ahead = set(keep)
        for node in self._cached:  # parents come first here too
            if node.parent in ahead:
                ahead.add(node)
        for node in ahead:
            _new_ancestors(node, live)
        for node in self._cached:
            if node not in live:
                node.slot = None
        self._cached = [node for node in self._cached if node.slot is not None]

        taken = {node.slot for node in self._cached}
        self._reserve(len(taken) + len(fresh))
        free = (slot for slot in range(len(self.visible)) if slot not in taken)
        for node, slot in zip(fresh, free, strict=False):
            node.slot = slot
            self.visible[slot] = self.visible[node.parent.slot] if node.parent else False
            self.visible[slot, slot] = True
            self.contents[:, slot] = node.depth, node.token
        self._cached += fresh
        self.computed += len(fresh)
        self.width = 1 + max(node.slot or 0 for node in self._cached)
        return fresh

    def _reserve(self, slots: int) -> None:
        size = len(self.visible)
        if slots > size:
            visible, contents = (
                np.zeros((slots + 32, slots + 32), dtype=bool),
                np.zeros((2, slots + 32), dtype=np.int64),
            )
            visible[:size, :size], contents[:, :size] = self.visible, self.contents
            self.visible, self.contents = visible, contents


def _new_ancestors(node: Node | None, seen: set[Node]) -> list[Node]:
    found = []
    while node is not None and node not in seen:
        seen.add(node)
        found.append(node)
        node = node.parent
    return found


class Forest:
    """The trees of sentences that go through the network together."""

    def __init__(
        self, network: Network, prompts: Sequence[tuple[Sequence[int], Sequence[int]]], suppressed: Sequence[int] = ()
    ) -> None:
        """`prompts` holds each sentence's encoder input and the tokens that its decoder starts with."""
        self._network, self._suppressed = network, list(suppressed)
        self._cache = network.start([source for source, _ in prompts])
        self.trees = [Tree(start) for _, start in prompts]
        self.is_sound = True  # false while a pass is under way, and so after one that failed halfway
        self._with_logits: list[Node] = []
        self._logits_held = 0

    @property
    def cache_bytes(self) -> int:
        return sum(part.nbytes for part in (self._cache.own, self._cache.source) if part is not None)

    def drop(self, tree: Tree) -> None:
        """Passes no longer carry this sentence."""
        lane = self.trees.index(tree)
        self._cache.drop(lane)
        self.trees[lane] = self.trees[-1]
        self.trees.pop()

    def serve(self, needs: dict[Tree, Need]) -> None:
        Forest.serve_together({self: needs})

    @staticmethod
    def serve_together(needs: dict["Forest", dict[Tree, Need]]) -> None:
        """Meet the needs of one model's forests with at most one pass through the decoder and the output layer."""
        parts, fed, first = [], list[Node](), next(iter(needs))
        unread: dict[bool, dict[Node, Forest]] = {True: {}, False: {}}  # by whether all logits are wanted
        for forest, own in needs.items():
            forest.is_sound = False
            if rows := forest._admit(own, unread):
                parts.append(forest._pass(rows))
                fed += [node for tree in forest.trees for node in rows.get(tree, ())]
        if parts:
            for node, state in zip(fed, first._network.feed(parts).unbind(), strict=True):
                node.state = state
        for keep_logits, group in unread.items():
            for nodes in batched(group.items(), _HEAD_ROWS * batch_scale(first._network.device)):
                first._read(dict(nodes), keep_logits)
        for forest in needs:
            forest.is_sound = True

    def _admit(self, needs: dict[Tree, Need], unread: dict[bool, dict[Node, "Forest"]]) -> dict[Tree, list[Node]]:
        """The nodes that the decoder must take. Those for the output layer are added to `unread`."""
        if self._logits_held > _KEPT_LOGITS:
            self.release_logits()
        rows = {}
        for tree, need in needs.items():
            wanted = [node for node in need.nodes if node.best is None or (need.logits and node.logits is None)]
            if missing := [node for node in need.nodes if node.state is None]:
                guesses = need.guess() if need.guess else []
                rows[tree] = tree.admit(missing + guesses, keep=need.nodes)
                wanted += [node for node in guesses if node.best is None]
            unread[need.logits] |= dict.fromkeys(wanted, self)
        return rows

    def feed(self, rows: dict[Tree, list[Node]]) -> Tensor:
        """The states of admitted nodes, in the order of `self.trees`."""
        return self._network.feed([self._pass(rows)])

    def _pass(self, rows: dict[Tree, list[Node]]) -> tuple[PassInput, Cache]:
        height, width = max(map(len, rows.values())), max(tree.width for tree in rows)
        visible = np.zeros((len(self.trees), height, width), dtype=bool)
        contents = np.zeros((2, len(self.trees), width), dtype=np.int64)
        fed = []
        for lane, tree in enumerate(self.trees):
            if nodes := rows.get(tree):
                visible[lane, : len(nodes), : tree.width] = tree.visible[
                    np.array([node.slot for node in nodes]), : tree.width
                ]
                contents[:, lane, : tree.width] = tree.contents[:, : tree.width]
                fed += [
                    (node.token, node.depth, lane, node.slot, lane * height + row) for row, node in enumerate(nodes)
                ]

        tokens, positions, lanes, slots, places = torch.from_numpy(np.array(fed, dtype=np.int64).T.copy()).unbind()
        padded = len(fed) < len(self.trees) * height
        inputs = PassInput(
            tokens,
            positions,
            lanes,
            slots,
            places if padded else None,
            torch.from_numpy(visible),
            *torch.from_numpy(contents).unbind(),
        )
        self._cache.reserve(width)
        return inputs, self._cache

    def _read(self, nodes: dict[Node, "Forest"], keep_logits: bool) -> None:
        states = torch.stack([node.state for node in nodes if node.state is not None])
        if keep_logits:
            logits = self._network.logits(states)
            best = argmax(logits, self._suppressed)
            for (node, owner), row in zip(nodes.items(), logits.unbind(), strict=True):
                node.logits = row
                owner._with_logits.append(node)
                owner._logits_held += logits.shape[1]
        else:
            best = self._network.best(states, self._suppressed)
        for node, token in zip(nodes, best, strict=True):
            node.best = token

    def release_logits(self) -> None:
        for node in self._with_logits:
            node.logits = None
        self._with_logits, self._logits_held = [], 0
