"""BLEU, chrF2, TER and ratios as per-sentence statistics, and which systems differ from the best."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from translab.records import SystemScore
from translab.reports import ter

Statistics = dict[str, list[float]]  # one sentence's, by metric
NAMES = {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER", "comet": "COMET", "wsr": "WSR", "mar": "MAR", "ksr": "KSR"}
QUALITY: tuple[Literal["bleu", "chrf", "ter"], ...] = ("bleu", "chrf", "ter")  # those that sacreBLEU computes
DRAWS = 10_000
MOST_TER_WORDS = 5000

_HIGHER_IS_BETTER = ("bleu", "chrf", "comet")
_UNSPACED = ("ja", "th", "lo", "km", "my", "bo")
_SWAPS_AT_ONCE = 2_000_000


@cache
def _metrics(language: str) -> dict[str, Any]:
    from sacrebleu.metrics import BLEU, CHRF, TER

    base = language.split("-")[0]
    asian = base in ("zh", "ja")
    tokenize = "zh" if base == "zh" else "char" if base in _UNSPACED else "13a"
    return {"bleu": BLEU(tokenize=tokenize, force=True), "chrf": CHRF(), "ter": TER(asian, asian_support=asian)}


def _ngram_counts(texts: Sequence[str], orders: int) -> Iterator[np.ndarray]:
    """For each order, how often each text has each run of that many characters."""
    sizes = [len(text) for text in texts]
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    owners, ends = np.repeat(np.arange(len(texts)), sizes), np.repeat(np.cumsum(sizes), sizes)
    lasts, grams = np.arange(len(codes)), np.zeros(len(codes), np.int64)
    for _ in range(orders):
        distinct, grams = np.unique(grams << 21 | codes[lasts], return_inverse=True)
        yield np.bincount(owners[lasts] * len(distinct) + grams, minlength=len(texts) * len(distinct)).reshape(
            len(texts), -1
        )
        goes_on = lasts + 1 < ends[lasts]
        lasts, grams = lasts[goes_on] + 1, grams[goes_on]


def _by_word(texts: Sequence[str], metric: Any) -> list[str]:
    """Each text with one character for each of the metric's words."""
    letters: dict[str, str] = defaultdict(lambda: chr(0xE000 + len(letters)))
    return ["".join([letters[word] for word in metric.tokenizer(text.rstrip()).split()]) for text in texts]


def _bleu_statistics(texts: Sequence[str], outputs: int) -> list[list[float]]:
    counts = list(_ngram_counts(texts, 4))
    correct = [np.minimum(own[:outputs], own[outputs:].max(0)).sum(1) for own in counts]
    sizes = [len(text) for text in texts[:outputs]]
    closest = [min((abs(len(text) - size), len(text)) for text in texts[outputs:])[1] for size in sizes]
    return np.column_stack([sizes, closest, *correct, *(own[:outputs].sum(1) for own in counts)]).tolist()


def _chrf_statistics(texts: Sequence[str], outputs: int) -> list[list[float]]:
    columns = []
    for counts in _ngram_counts(["".join(text.split()) for text in texts], 6):
        written, wanted = counts[:outputs, None], counts[None, outputs:]
        columns += [written.sum(2) * wanted.any(2), wanted.sum(2), np.minimum(written, wanted).sum(2)]
    by_reference = np.stack(np.broadcast_arrays(*columns), axis=2)
    return [own[_scores("chrf", own).argmax() if len(own) > 1 else 0].tolist() for own in by_reference]


def sentence_statistics(language: str, outputs: Sequence[str], references: Sequence[str]) -> list[Statistics]:
    """sacreBLEU's statistics for each output of one source. None has TER if a text has more than `MOST_TER_WORDS`."""
    distinct, metrics = list(dict.fromkeys(outputs)), _metrics(language)
    texts, count = [*distinct, *references], len(distinct)
    if not outputs:
        return []
    found = {"bleu": _bleu_statistics(_by_word(texts, metrics["bleu"]), count), "chrf": _chrf_statistics(texts, count)}
    # Its references go through the tokenizer twice, as in sacreBLEU.
    words = _by_word([*distinct, *(metrics["ter"].tokenizer(text.rstrip()) for text in references)], metrics["ter"])
    if max(map(len, words)) <= MOST_TER_WORDS:
        size = sum(map(len, words[count:])) / len(references)
        found["ter"] = [[min(ter.edits(own, wanted) for wanted in words[count:]), size] for own in words[:count]]
    return [{name: rows[distinct.index(output)] for name, rows in found.items()} for output in outputs]


def signatures(language: str, references: int) -> dict[str, str]:
    """`references` is -1 where their number varies."""
    for metric in _metrics(language).values():
        metric.num_refs = references
    return {name: str(metric.get_signature()) for name, metric in _metrics(language).items()}


# sacreBLEU's formulas over rows of summed statistics, so that all draws of a test are scored at once.


def _bleu(sums: np.ndarray) -> np.ndarray:
    length, wanted, correct, total = sums[:, 0], sums[:, 1], sums[:, 2:6], sums[:, 6:]
    smoothed = np.where(correct > 0, correct, 0.5 ** np.cumsum(correct == 0, axis=1))
    value = 100 * np.exp(np.log(smoothed / total).mean(1) + np.minimum(0, 1 - wanted / length))
    return np.where(total.all(1) & correct.any(1), value, 0)


def _chrf(sums: np.ndarray) -> np.ndarray:
    written, wanted, matched = sums[:, 0::3], sums[:, 1::3], sums[:, 2::3]
    counted = (written > 0) & (wanted > 0)
    precision, recall = (np.where(counted, matched / size, 0).sum(1) / counted.sum(1) for size in (written, wanted))
    return np.nan_to_num(500 * precision * recall / (4 * precision + recall))


def _ratio(sums: np.ndarray) -> np.ndarray:
    return 100 * sums[:, 0] / sums[:, 1]


_FORMULAS: dict[str, Callable[[np.ndarray], np.ndarray]] = {"bleu": _bleu, "chrf": _chrf}


def _scores(metric: str, sums: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return _FORMULAS.get(metric, _ratio)(np.atleast_2d(sums).astype(float))


def corpus_score(metric: str, statistics: Any) -> float:
    """`statistics` has a row for each sentence."""
    return float(_scores(metric, np.sum(statistics, axis=0))[0])


def paired_p(metric: str, first: np.ndarray, second: np.ndarray) -> float:
    """Approximate randomisation over sentences, two-sided."""
    sums, differences = (first.sum(0), second.sum(0)), (second - first)[(first != second).any(1)].astype(float)
    random, moved, step = np.random.default_rng(0), np.zeros((DRAWS, first.shape[1])), _SWAPS_AT_ONCE // DRAWS
    for start in range(0, len(differences), step):
        part = differences[start : start + step]
        swaps = random.integers(256, size=(DRAWS, -(-len(part) // 8)), dtype=np.uint8)
        moved += np.unpackbits(swaps, axis=1, count=len(part)) @ part
    observed = abs(_scores(metric, sums[0]) - _scores(metric, sums[1]))
    drawn = abs(_scores(metric, sums[0] + moved) - _scores(metric, sums[1] - moved))
    return (int((drawn >= observed - 1e-9).sum()) + 1) / (DRAWS + 1)


class Scored(NamedTuple):
    lines: np.ndarray
    statistics: np.ndarray


def against_best(metric: str, systems: Mapping[str, Scored]) -> dict[str, SystemScore]:
    """Each system's value, and the p-value of its difference from the best on the sentences that both have."""
    values = {name: corpus_score(metric, scored.statistics) for name, scored in systems.items()}
    # A system that covers only a part of the corpus may have had the easy part, so it is never called the best.
    most = max(len(scored.lines) for scored in systems.values())
    whole = [name for name, scored in systems.items() if len(scored.lines) == most]
    best = (max if metric in _HIGHER_IS_BETTER else min)(whole, key=values.__getitem__)
    results: dict[str, SystemScore] = {}
    for name, scored in systems.items():
        _, own, other = np.intersect1d(scored.lines, systems[best].lines, return_indices=True)
        tested = name != best and len(own) > 0
        p = paired_p(metric, scored.statistics[own], systems[best].statistics[other]) if tested else None
        results[name] = {"value": values[name], "best": name == best, "p": p, "n": len(scored.lines)}
    return results
