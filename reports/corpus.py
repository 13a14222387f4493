"""A corpus before anyone has been asked: its size, its systems' automatic scores and the perplexity baselines."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from translab.engine.phrases import counted, listed
from translab.records import QualityScores, SystemScore, WordCounts
from translab.reports.metrics import DRAWS, MOST_TER_WORDS, NAMES
from translab.reports.parts import ABSENT, Screen, Styled, Table, fixed, p_text
from translab.reports.scored_texts import SCORER_NAMES, ScoredTexts

MARKS = (
    "The best value is bold, and † marks those that do not differ significantly from it "
    f"(approximate randomisation over sentences, {DRAWS:,} draws, p ≥ 0.05)."
)


def marked(result: SystemScore | None) -> str:
    if result is None:
        return ABSENT
    text = fixed(result["value"])
    return Styled(text, "bold") if result["best"] else text + ("†" if (result["p"] or 0) >= 0.05 else "")


def counts(document: WordCounts) -> Screen:
    columns = [("Source", document["source"]), *document["translations"].items()]
    rows = [
        {"Text": name, **{key.capitalize(): f"{value:,}" for key, value in figures.items()}}
        for name, figures in columns
    ]
    note = "Tokens are words and punctuation marks. The vocabulary counts distinct tokens, with their letter case."
    source = document["source"]
    finding = f"The source has {counted(source['sentences'], 'sentence')} and {counted(source['words'], 'word')}."
    return Screen(finding, [Table("Size", rows, note)])


def quality(documents: Sequence[QualityScores], empty: Mapping[str, int]) -> Screen:
    """`empty` counts each system's empty translations."""
    scores = {metric: results for document in documents for metric, results in document["scores"].items()}
    first = next(iter(scores))
    order = sorted(scores[first], key=lambda name: (not scores[first][name]["best"], -scores[first][name]["value"]))
    values = [
        {
            "System": name,
            **{NAMES[metric]: marked(scores[metric].get(name)) for metric in scores},
            "Sentences": f"{scores[first][name]['n']:,}",
            **({"Empty": f"{empty.get(name, 0):,}"} if empty else {}),
        }
        for name in order
    ]
    p_values = {metric: {name: one["p"] for name, one in results.items()} for metric, results in scores.items()}
    tests = [
        {"System": name, **{NAMES[metric]: p_text(p_values[metric].get(name)) for metric in scores}} for name in order
    ]
    signatures = {NAMES[metric]: text for document in documents for metric, text in document["signatures"].items()}
    tied = [name for name in order if (scores[first][name]["p"] or 0) >= 0.05]
    note = f"For TER, lower is better. {MARKS}"
    if too_long := [str(line) for document in documents for line in document.get("too_long", ())]:
        note += f" TER leaves out each entry with a text of more than {MOST_TER_WORDS:,} words: {listed(too_long)}."
    screen = Screen(
        f"{order[0]} has the best {NAMES[first]}"
        + (f", but not significantly better than {', '.join(tied)}." if tied else "."),
        [Table("Automatic scores", values, note)],
    )
    if len(order) > 1:
        screen.parts.append(
            Table("Each system against the best", tests, "p-values, not adjusted for the number of tests.")
        )
    screen.parts.append(
        Table(
            "Signatures",
            [{"Metric": name, "Signature": text} for name, text in signatures.items()],
            "Quote these with the scores.",
        )
    )
    if empty:
        named = ", ".join(f"{count:,} of {name}" for name, count in empty.items())
        screen.finding += f" Empty translations count as wrong, and worsen their system's scores: {named}."
    if len({row["Sentences"] for row in values}) > 1:
        screen.cautions.append(
            "Some systems lack sentences, so their scores are not comparable. "
            "Each test uses the sentences that both systems have."
        )
    return screen


def baselines(data: ScoredTexts) -> Table | None:
    """A baseline calls the text with the higher perplexity human."""
    pairs = pd.merge(
        data.texts[data.texts["human"]], data.texts[~data.texts["human"]], on="entry", suffixes=("_ht", "")
    )
    pairs = pairs[pairs["text"] != pairs["text_ht"]]
    kinds = [kind for kind in SCORER_NAMES if (pairs[kind] + pairs[f"{kind}_ht"]).notna().any()]
    rows = []
    for (human, system), group in pairs.groupby(["system_ht", "system"], sort=False):
        rows.append({"Human": str(human), "System": str(system)})
        for kind in kinds:
            hits = (np.sign((group[f"{kind}_ht"] - group[kind]).dropna()) + 1) / 2
            rows[-1][SCORER_NAMES[kind]] = f"{fixed(100 * hits.mean())}% of {len(hits):,}" if len(hits) else ABSENT
    note = "The text with the higher perplexity is called human, and a tie counts one half. Equal texts are left out."
    return Table("How often each baseline picks the human", rows, note, labels=2) if kinds else None
