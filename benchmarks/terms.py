"""How often a glossary's terms appear in a suggestion, and what they do to chrF and to the response time.

The glossary is drawn from the corpus itself: English words and German nouns that mostly occur together.
"""

from collections import Counter
from itertools import product
from statistics import median, quantiles

from sacrebleu import corpus_chrf

from benchmarks.common import corpus_arguments, read_pairs, show, timed
from translab.engine import Translator
from translab.engine.words import split_words

Pair = tuple[str, str]


def glossary_of(pairs: list[Pair]) -> dict[str, str]:
    """By Dice's coefficient. A word that stays the same, as a name does, is no term."""
    sides = [
        (
            {word for word in split_words(source) if word.islower() and len(word) > 3},
            {word for word in split_words(text)[1:] if word.istitle() and len(word) > 3},
        )
        for source, text in pairs
    ]
    left, right = (Counter(word for side in sides for word in side[index]) for index in (0, 1))
    together = Counter(pair for side in sides for pair in product(*side))
    dice = {pair: 2 * count / (left[pair[0]] + right[pair[1]]) for pair, count in together.items() if count > 1}
    glossary: dict[str, str] = {}
    for (source, term), value in sorted(dice.items(), key=lambda item: (-item[1], item[0])):
        if value >= 0.5 and source not in glossary and term not in glossary.values():
            glossary[source] = term
    return {source: term for source, term in glossary.items() if source != term.lower()}


def main() -> None:
    options = corpus_arguments(__doc__, sentences=200).parse_args()
    everything = [path.read_text(encoding="utf-8").splitlines() for path in (options.source, options.reference)]
    glossary = glossary_of(list(zip(*everything, strict=True)))
    translator = Translator.load(options.model, "en", "de", "cpu")
    rows = []
    for scope in ("that the reference uses", "of the glossary"):
        cases = [
            (source, reference, terms)
            for source, reference in read_pairs(options)
            if (
                terms := [
                    (word, glossary[word])
                    for word in dict.fromkeys(split_words(source))
                    if word in glossary and (glossary[word] in reference or "glossary" in scope)
                ]
            )
        ]
        for is_used in (False, True):
            texts, firsts, corrections, held = [], [], [], []
            for source, reference, terms in cases:
                sentence, given = translator.open(source), terms * is_used
                found, seconds = timed(lambda: sentence.suggest(terms=given))  # noqa: B023
                typed = " ".join(reference.split()[:2]) + " "
                corrections.append(1e3 * timed(lambda: sentence.suggest(typed, terms=given))[1])  # noqa: B023
                texts.append(found.text)
                firsts.append(1e3 * seconds)
                held += [term.casefold() in found.text.casefold() for _, term in terms]
            chrf = corpus_chrf(texts, [[reference for _, reference, _ in cases]]).score
            times = [f"{median(own):.0f}, {quantiles(own, n=20)[-1]:.0f}" for own in (firsts, corrections)]
            about = f"{len(held)} terms {scope}, {len(cases)} sentences"
            rows.append([about, "yes" if is_used else "no", f"{sum(held) / len(held):.1%}", f"{chrf:.1f}", *times])
    show(options.model, ["", "Constrained", "Terms present", "chrF2", "First, ms: median, p95", "Correction"], rows)


if __name__ == "__main__":
    main()
