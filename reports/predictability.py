"""Whether people's translations are more predictable when they have worked with a model."""

from dataclasses import replace

import numpy as np

from translab.engine.phrases import counted
from translab.reports.crossover import Crossover, as_ratio
from translab.reports.inference import FINAL, Figures, add_holm
from translab.reports.parts import Screen, Table, estimate_text, fixed, p_columns
from translab.reports.perplexity import histograms
from translab.reports.scored_texts import SCORER_NAMES, ScoredTexts


def _verdict(row: Figures) -> str:
    how = f"{fixed(100 * abs(row['value'] - 1), 0)}% {'lower' if row['value'] < 1 else 'higher'}"
    if row["p_holm"] is None:
        return f"{how} for “{row['mode']}”, with too few texts for a test"
    shown = f"so {'more' if row['value'] < 1 else 'less'} predictable"
    return f"{how} for “{row['mode']}”, {shown if FINAL.met_by(row['p_holm']) else 'which could be chance'}"


def of_corpus(data: ScoredTexts) -> Screen:
    """The histograms. For a study's translations, each mode stands against the first, and their ratios lead."""
    if data.written is None or data.written.empty:
        return histograms(data)
    first, *others = dict.fromkeys(data.written["system"])
    screen, rows, findings = (
        histograms(replace(data, texts=data.texts.assign(grey=data.texts["system"] == first))),
        [],
        [],
    )
    for kind, name in SCORER_NAMES.items():
        if len(scored := data.written[data.written[kind].notna()]):
            design = Crossover(scored["translator"], scored["block"], scored["system"])
            found = {mode: design.difference(np.log(scored[kind]), mode, first) for mode in others}
            own: list[Figures] = [{"scorer": name, "mode": mode, **as_ratio(one)} for mode, one in found.items() if one]
            add_holm(own, "p")
            findings += [f"Against “{first}”, {name} is {'; '.join(map(_verdict, own))}."] * bool(own)
            rows += own
    if rows:
        table = [
            {"Scorer": row["scorer"], "Mode": row["mode"], "Ratio": estimate_text(row, 2), **p_columns(row, FINAL)}
            for row in rows
        ]
        note = (
            f"The geometric mean perplexity over that of “{first}”; below 1 is more predictable. The 95% intervals "
            f"allow for translators and texts. n = {counted(len(data.written), 'translation')} by "
            f"{counted(data.written['translator'].nunique(), 'participant')}. * marks p < 0.05."
        )
        screen.finding = " ".join(findings)
        screen.parts.insert(0, Table("Perplexity by way of working", table, note, labels=2))
        screen.cautions.append("The model that people worked with favours its own words. Score with another one too.")
    elif screen.parts:
        screen.finding = "Too few people have translated these texts for the modes to be compared."
    return screen
