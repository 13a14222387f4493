"""The model's view of whole words: what else could come next, and how sure it was of each."""

import math
from collections import defaultdict

import torch

from ..words import WORD, ends_in_word
from .constraints import Alternative, WordConfidence
from .hypothesis import Hypothesis
from .search import Search, Steps, best_allowed

_MAX_WORD_TOKENS = 12


def next_word_start(prefix: str, complete: bool) -> int:
    """Where the word that the model is about to write, or to finish, may start."""
    if complete or not ends_in_word(prefix):
        return len(prefix)
    return max(match.start() for match in WORD.finditer(prefix))


def next_words(search: Search, start: Hypothesis, word_start: int, count: int) -> Steps[list[Alternative]]:
    """The likeliest words, each with the probability of its tokens and of the word ending there."""
    vocabulary, writer = search.writer.vocabulary, search.writer
    found: dict[str, float] = defaultdict(float)  # by the text up to the word's end
    typed_end = len(start.text.decode())
    beam = [start]
    for _ in range(_MAX_WORD_TOKENS):
        beam = [hypothesis for hypothesis in beam if hypothesis.node.depth <= search.max_depth]
        if not beam:
            break
        yield from search.evaluate([hypothesis.node for hypothesis in beam], logits=True)
        grown = []
        for hypothesis in beam:
            table, allowed = hypothesis.node.log_probabilities(), writer.allowed(hypothesis)
            text = hypothesis.text.decode(errors="ignore")
            word = None if hypothesis.typed else WORD.search(text, word_start)
            if word and (word.end() < len(text) or not ends_in_word(text)):
                found[text[: max(word.end(), typed_end)]] += math.exp(hypothesis.score)
                continue
            if word:
                found[text] += math.exp(hypothesis.score + float(torch.logsumexp(table[vocabulary.word_starts], 0)))
                allowed = ~vocabulary.word_starts
            options = best_allowed(table, allowed, count + 2)
            grown += [writer.write(hypothesis, token, value) for token, value in options if vocabulary.pieces[token]]
        to_beat = sorted(found.values())[-count] if len(found) >= count else -1.0
        beam = sorted(
            (hypothesis for hypothesis in grown if math.exp(hypothesis.score) > to_beat),
            key=lambda hypothesis: -hypothesis.score,
        )[: count + 4]

    words: dict[str, Alternative] = {}
    for text, probability in sorted(found.items(), key=lambda item: -item[1]):
        word_text = text[word_start:].strip()
        best = words.get(word_text)  # the same word with and without a space before it
        words[word_text] = (
            best._replace(probability=best.probability + probability)
            if best
            else Alternative(word_text, probability, text)
        )
    return sorted(words.values(), key=lambda alternative: -alternative.probability)[:count]


def word_confidences(search: Search, end: Hypothesis) -> Steps[tuple[WordConfidence, ...]]:
    """Each word's probability: the product over the tokens that the model chose for it."""
    ends = search.writer.vocabulary.ends
    chosen = [
        (step.previous, step)
        for step in end.history()
        if step.previous and step.segment is None and step.node.token not in ends
    ]
    values = yield from search.log_probabilities([(before.node, [step.node.token]) for before, step in chosen])
    text = end.text.decode(errors="ignore")
    words = list(WORD.finditer(text))
    totals: dict[int, float] = defaultdict(float)
    for (before, step), value in zip(chosen, values, strict=True):
        first, last = (len(hypothesis.text.decode(errors="ignore")) for hypothesis in (before, step))
        if before.typed and first == last:
            continue
        touched = [index for index, word in enumerate(words) if word.end() > first and word.start() < last]
        # A bare space or half a character counts towards the word that it begins.
        for index in touched or [index for index, word in enumerate(words) if word.end() > first][:1]:
            totals[index] += value
    return tuple(
        WordConfidence(word[0], *word.span(), math.exp(totals[index]) if index in totals else None)
        for index, word in enumerate(words)
    )
