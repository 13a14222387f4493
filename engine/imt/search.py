"""Constrained search, for every model and device. Greedy search is the beam of width 1.

A search is a generator that yields what it needs from the model, so that one sentence or a batch of them can be
served by the same passes.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from ..models.tree import Need, Node
from ..words import MARK, ends_in_word
from .constraints import Constraint, GapRule
from .drafts import Drafter
from .hypothesis import Hypothesis, Spelling, Writer

type Steps[T] = Generator[Need, None, T]

# The kernels read the weights once for up to this many rows.
ROWS_PER_PASS = 12
_SPELLINGS = 4  # of an unfinished word, followed at once


class Ending(NamedTuple):
    """Where a stretch of free text stopped, and the segment that the model itself began there, if any."""

    hypothesis: Hypothesis
    mean: float
    spelling: Spelling | None = None


def best_allowed(log_probabilities: Tensor, allowed: Tensor | None, count: int) -> list[tuple[int, float]]:
    if allowed is not None:
        # The floor keeps the constraint in force where the model gives every allowed token no chance.
        log_probabilities = log_probabilities.nan_to_num(-1e9, neginf=-1e9).masked_fill_(
            ~allowed.to(log_probabilities.device), -torch.inf
        )
    values, tokens = log_probabilities.topk(min(count, len(log_probabilities)))
    return [
        (token, value) for token, value in zip(tokens.tolist(), values.tolist(), strict=True) if value != -torch.inf
    ]


@dataclass
class Search:
    writer: Writer
    drafter: Drafter | None
    beams: int
    max_depth: int  # the model's last position
    max_free: int  # the most tokens that the model may add to the user's
    enough: Callable[[str], bool] | None = None  # stops greedy search once the reader would read no further

    def run(self, start: Hypothesis, constraint: Constraint) -> Steps[Hypothesis]:
        segments = [self.writer.spellings(segment) for segment in constraint.segments]
        sizes = [max(len(spelling.tokens) for spelling in spellings) for spellings in segments]
        last = min(self.max_depth, start.node.depth + len(start.typed) + sum(sizes) + self.max_free)
        beam = (yield from self._spell(start)) if start.typed else [start]
        for index, spellings in enumerate(segments):
            beam = yield from self._fill_gap(beam, spellings, constraint.gap_rule, last - sum(sizes[index:]))
        if constraint.finish:
            return beam[0]
        endings = yield from self._write_freely(beam, [], last)
        return endings[0].hypothesis

    def _spell(self, start: Hypothesis) -> Steps[list[Hypothesis]]:
        """The likeliest token sequences that write the unfinished word.

        Taking the best fitting token at each step would not do: it is often a bare space or one letter, meant for
        another word. Only where the model's own greedy path fits is that kept, so that typing a suggestion keeps it.
        """
        own = start
        while self.beams == 1 and own.typed and own.node.depth < self.max_depth:
            yield from self.evaluate([own.node], logits=False)
            if own.node.best is None or not self.writer.vocabulary.spelling(own.typed)[own.node.best]:
                break
            own = self.writer.write(own, own.node.best)
        if not own.typed:
            return [own]

        spelled: list[Hypothesis] = []
        partial = [start]
        while partial := [hypothesis for hypothesis in partial if hypothesis.node.depth < self.max_depth]:
            yield Need([hypothesis.node for hypothesis in partial], logits=True)
            grown = [
                self.writer.write(hypothesis, token, value)
                for hypothesis in partial
                for token, value in best_allowed(
                    hypothesis.node.log_probabilities(), self.writer.allowed(hypothesis), self.beams + _SPELLINGS
                )
            ]
            ranked = sorted([*spelled, *grown], key=lambda hypothesis: -hypothesis.score)
            spelled = [hypothesis for hypothesis in ranked if not hypothesis.typed][: self.beams]
            to_beat = spelled[0].score if spelled else -torch.inf
            partial = [hypothesis for hypothesis in ranked if hypothesis.typed and hypothesis.score > to_beat][
                :_SPELLINGS
            ]
        return spelled or [replace(start, typed=b"")]  # the model has no positions left

    def evaluate(self, nodes: list[Node], logits: bool) -> Steps[None]:
        if all(node.best is not None and (not logits or node.logits is not None) for node in nodes):
            return
        missing = [node for node in nodes if node.state is None]
        if not (missing and self.drafter):
            yield Need(nodes, logits)
            return
        drafter, guesses = self.drafter, list[Node]()

        def guess() -> list[Node]:
            forced = sum(map(_uncached, missing))
            rows = ROWS_PER_PASS - forced if forced < ROWS_PER_PASS - 3 else ROWS_PER_PASS - 1
            guesses.extend(drafter.guesses(missing, rows, self.max_depth))
            return guesses

        yield Need(nodes, logits, guess)
        drafter.observe(missing + guesses)

    def log_probabilities(self, continuations: Sequence[tuple[Node, Sequence[int]]]) -> Steps[list[float]]:
        """For each node, the log-probability that the given tokens follow it."""
        edges = [
            [(node.descend(tokens[:index]), token) for index, token in enumerate(tokens)]
            for node, tokens in continuations
        ]
        nodes = list(dict.fromkeys(node for path in edges for node, _ in path))
        if nodes:
            yield Need(nodes, logits=True)
        tables = {node: node.log_probabilities() for node in nodes}
        chosen = [tables[node][token] for path in edges for node, token in path]
        values = iter(torch.stack(chosen).clamp_(min=-1e9).tolist() if chosen else ())  # one wait for the card
        return [sum(islice(values, len(path))) for path in edges]

    def _choices(self, beam: list[Hypothesis]) -> Steps[list[list[tuple[int, float]]]]:
        """The best allowed tokens after each hypothesis; twice the width, so that enough remain if some end."""
        if self.beams == 1:
            node, allowed = beam[0].node, self.writer.allowed(beam[0])
            yield from self.evaluate([node], logits=False)
            if node.best is not None and (allowed is None or allowed[node.best]):
                return [[(node.best, 0.0)]]
            yield from self.evaluate([node], logits=True)
            return [best_allowed(node.log_probabilities(), allowed, 1)]
        count = (1 + len(self.writer.vocabulary.ends)) * self.beams
        if not all(hypothesis.is_free and len(hypothesis.node.ranked) >= count for hypothesis in beam):
            yield from self.evaluate([hypothesis.node for hypothesis in beam], logits=True)
        choices = []
        for hypothesis in beam:
            node = hypothesis.node
            if not hypothesis.is_free:
                choices.append(best_allowed(node.log_probabilities(), self.writer.allowed(hypothesis), count))
                continue
            if len(node.ranked) < count:
                node.ranked = best_allowed(node.log_probabilities(), None, count)
            choices.append(node.ranked[:count])
        return choices

    def _write_freely(self, beam: list[Hypothesis], awaited: list[Spelling], last: int) -> Steps[list[Ending]]:
        """Search until the model ends, begins the awaited segment or reaches position `last`. Best endings first."""
        endings: list[Ending] = []
        ends = self.writer.vocabulary.ends
        while True:
            endings += [Ending(hypothesis, hypothesis.mean) for hypothesis in beam if hypothesis.node.depth >= last]
            beam = [hypothesis for hypothesis in beam if hypothesis.node.depth < last]
            endings = sorted(endings, key=lambda ending: -ending.mean)[: self.beams]
            if not beam or (len(endings) == self.beams and beam[0].mean <= endings[-1].mean):
                return endings
            if self.enough and self.beams == 1:
                text = beam[0].text.decode(errors="ignore")
                if MARK not in text and self.enough(text):  # a mark may yet become the right letter
                    return [Ending(beam[0], 0.0)]
            choices = yield from self._choices(beam)
            candidates = [
                ((hypothesis.score + value) / (hypothesis.length + 1), hypothesis, token, value)
                for hypothesis, options in zip(beam, choices, strict=True)
                for token, value in options
            ]
            beam = []
            for rank, (mean, hypothesis, token, value) in enumerate(
                sorted(candidates, key=lambda candidate: -candidate[0])
            ):
                begun = _segment_begun(hypothesis, token, awaited) if awaited else None
                if begun or token in ends:
                    if rank < self.beams:
                        endings.append(
                            Ending(begun[0], mean, begun[1])
                            if begun
                            else Ending(self.writer.write(hypothesis, token, value), mean)
                        )
                else:
                    beam.append(self.writer.write(hypothesis, token, value))
                    if len(beam) == self.beams:
                        break

    def _fill_gap(
        self, beam: list[Hypothesis], spellings: list[Spelling], rule: GapRule, last: int
    ) -> Steps[list[Hypothesis]]:
        endings = yield from self._write_freely(beam, spellings if rule == "first-token" else [], last)
        places = []
        for ending in endings:
            if ending.spelling:
                places.append((ending.hypothesis, ending.spelling))
            else:
                places.append((yield from self._best_place(ending.hypothesis, beam, spellings, rule)))
        if self.beams == 1:
            return [self.writer.place(*places[0])]
        values = yield from self.log_probabilities(
            [(hypothesis.node, spelling.tokens) for hypothesis, spelling in places]
        )
        placed = [self.writer.place(*place, value) for place, value in zip(places, values, strict=True)]
        distinct = {hypothesis.node: hypothesis for hypothesis in placed}
        return sorted(distinct.values(), key=lambda hypothesis: -hypothesis.mean)

    def _best_place(
        self, end: Hypothesis, starts: list[Hypothesis], spellings: list[Spelling], rule: GapRule
    ) -> Steps[tuple[Hypothesis, Spelling]]:
        """Cut the free text between two of its words, where the segment fits best."""
        vocabulary = self.writer.vocabulary
        gap: list[Hypothesis] = []
        for hypothesis in end.history():
            gap.insert(0, hypothesis)
            if hypothesis in starts:
                break
        places = [
            (index, spelling)
            for index, hypothesis in enumerate(gap)
            if not (index and hypothesis.node.token in vocabulary.ends)
            and (
                hypothesis is end
                or vocabulary.starts_word(gap[index + 1].node.token)
                or not ends_in_word(hypothesis.tail)
            )
            for spelling in spellings
            if hypothesis.accepts(spelling)
        ]
        leads = [(gap[index].node, spelling.lead) for index, spelling in places]
        steps = (
            [(hypothesis.node, [after.node.token]) for hypothesis, after in pairwise(gap)]
            if rule == "best-mean"
            else []
        )
        values = yield from self.log_probabilities(leads + steps)
        fits = values[: len(leads)]
        if rule == "best-mean":
            fits = [
                (sum(values[len(leads) :][:index]) + fit) / (index + 1)
                for (index, _), fit in zip(places, fits, strict=True)
            ]
        index, spelling = places[fits.index(max(fits))]
        return gap[index], spelling


def _uncached(node: Node | None) -> int:
    count = 0
    while node and node.slot is None:
        count, node = count + 1, node.parent
    return count


def _segment_begun(hypothesis: Hypothesis, token: int, spellings: list[Spelling]) -> tuple[Hypothesis, Spelling] | None:
    """The place and spelling of the segment, if `token` completes its lead."""
    for spelling in spellings:
        if spelling.lead[-1:] != (token,):
            continue
        before: Hypothesis | None = hypothesis
        if len(spelling.lead) == 2:
            written = hypothesis.segment is None and hypothesis.node.token == spelling.lead[0]
            before = hypothesis.previous if written else None
        if before and before.accepts(spelling):
            return before, spelling
    return None
