"""Perplexity under teacher forcing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from ..errors import InputError, TooLong
from ..prompts import Instructions
from ..words import split_words
from .devices import batch_scale
from .families import Prompter, PromptTokens, prompter
from .loading import Model, load_model
from .scores import Score, check_kind
from .tree import Forest, Node
from .workers import in_batches

_BATCH_TOKENS = 768
_HEAD_ROWS = 128
_WORTH_A_WORKER = 16


@dataclass
class _Group:
    """Texts that follow one prompt. They share its encoding and any tokens that they start with."""

    prompt: PromptTokens
    targets: dict[int, list[int]]  # by index in the caller's list

    @property
    def size(self) -> int:
        return max(len(self.prompt.source), len(self.prompt.start) + sum(map(len, self.targets.values())))


class Scorer:
    """`ppl_nmt` scores a text given its source; `ppl_llm` scores the text alone."""

    def __init__(self, model: Model, ask: Prompter | None) -> None:
        self.model, self._ask = model, ask
        self._scale = batch_scale(model.network.device)
        self.kind = "ppl_nmt" if ask else "ppl_llm"

    @classmethod
    def load(
        cls,
        model: str,
        source_lang: str,
        target_lang: str,
        *,
        kind: str | None = None,
        device: str | None = None,
        precision: str | None = None,
        instructions: Instructions | None = None,
    ) -> "Scorer":
        """Without `kind`, an encoder-decoder model gives `ppl_nmt` and a causal one `ppl_llm`."""
        check_kind(kind, instructions)
        loaded = load_model(str(model), device, precision)
        seq2seq = loaded.config.is_encoder_decoder
        if seq2seq and kind == "ppl_llm":
            raise InputError(f"{model} needs a source, so it cannot give PPL_LLM. Use a causal language model.")
        has_source = seq2seq or kind == "ppl_nmt" or instructions
        return cls(loaded, prompter(loaded, source_lang, target_lang, instructions) if has_source else None)

    @property
    def identity(self) -> dict[str, Any]:
        return self._ask.identity if self._ask else {"revision": self.model.revision, "precision": self.model.precision}

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        """One score for each (source, text)."""
        scores: dict[int, Score] = {}
        groups: dict[str | int, list[_Group]] = defaultdict(list)
        for index, (source, text) in enumerate(pairs):
            siblings = groups[source if self._ask else index]
            try:
                prompt = siblings[0].prompt if siblings else self._prompt(source)
                tokens = self._target(prompt, text)
            except InputError as error:
                scores[index] = Score(0 if isinstance(error, TooLong) else len(split_words(text)), unscored=str(error))
                continue
            if (
                not siblings or siblings[-1].size + len(tokens) > _BATCH_TOKENS // 3
            ):  # attention is quadratic in a group
                siblings.append(_Group(prompt, {}))
            siblings[-1].targets[index] = tokens

        vocabulary = self.model.vocabulary
        by_size = sorted((group for siblings in groups.values() for group in siblings), key=lambda group: group.size)
        batches = partial(_batches, most_tokens=self._scale * _BATCH_TOKENS)
        for index, tokens, values in in_batches(self.model, by_size, batches, self._run, _WORTH_A_WORKER):
            pieces = tuple(vocabulary.pieces[token].decode(errors="replace") for token in tokens)
            unknown = sum(token == vocabulary.unknown for token in tokens)
            scores[index] = Score(len(split_words(pairs[index][1])), pieces, values, unknown)
        return [scores[index] for index in range(len(pairs))]

    def _prompt(self, source: str) -> PromptTokens:
        return self._ask(source) if self._ask else PromptTokens([], [self.model.start_token])

    def _target(self, prompt: PromptTokens, text: str) -> list[int]:
        self.model.check_text(text, "The text")
        vocabulary = self.model.vocabulary
        tokens = vocabulary.encode(text)
        if not tokens or not text.strip():
            raise InputError("The text is empty.")
        if self._ask:
            tokens.append(vocabulary.end)
        self.model.check_length(len(prompt.start) + len(tokens) - 1, "The text")
        return tokens

    def _run(self, batch: list[_Group]) -> Iterator[tuple[int, list[int], tuple[float, ...]]]:
        network = self.model.network
        forest = Forest(network, [group.prompt for group in batch])
        rows, paths = {}, {}
        for tree, group in zip(forest.trees, batch, strict=True):
            for index, tokens in group.targets.items():
                paths[index] = list(zip(tree.start.path(tokens[:-1]), tokens, strict=True))
            rows[tree] = tree.admit([paths[index][-1][0] for index in group.targets], keep=[])
        states = forest.feed(rows)

        wanted: dict[Node, list[int]] = defaultdict(list)
        for node, token in dict.fromkeys(edge for path in paths.values() for edge in path):
            wanted[node].append(token)
        nodes = [
            (row, node) for row, node in enumerate(node for fed in rows.values() for node in fed) if node in wanted
        ]
        values: dict[tuple[Node, int], float] = {}
        for first in range(0, len(nodes), self._scale * _HEAD_ROWS):
            part = nodes[first : first + self._scale * _HEAD_ROWS]
            table = network.logits(states[[row for row, _ in part]])
            torch.log_softmax(table, 1, out=table)
            edges = [(place, node, token) for place, (_, node) in enumerate(part) for token in wanted[node]]
            found = table[[place for place, _, _ in edges], [token for _, _, token in edges]].tolist()
            values.update(((node, token), value) for (_, node, token), value in zip(edges, found, strict=True))
        for index, edges_of_text in paths.items():
            yield index, [token for _, token in edges_of_text], tuple(values[edge] for edge in edges_of_text)


def _batches(groups: Sequence[_Group], most_tokens: int) -> Iterator[list[_Group]]:
    batch: list[_Group] = []
    for group in groups:
        if batch and (len(batch) + 1) * group.size > most_tokens:
            yield batch
            batch = []
        batch.append(group)
    if batch:
        yield batch
