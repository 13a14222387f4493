"""Who finds the human translation: participants, and the two baselines."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from translab.engine.phrases import counted
from translab.reports import charts
from translab.reports.inference import Figures, Level
from translab.reports.parts import (
    ABSENT,
    TOO_EARLY,
    Figure,
    Grouped,
    Screen,
    Styled,
    Subset,
    Table,
    colour_of,
    estimate_text,
    fixed,
    marks_explained,
    p_columns,
    p_text,
    sample_size,
    with_interval,
)
from translab.reports.perplexity import TERMS, scorer_cautions
from translab.reports.scored_texts import SCORER_NAMES
from translab.studies.data import Data
from translab.studies.kinds.identify import statistics
from translab.studies.kinds.identify.judgments import JudgedPairs
from translab.studies.kinds.identify.screens.splits import distinct_splits
from translab.studies.kinds.identify.statistics import ALL, JUDGES

JUDGE_NAMES = {"human": "Participants", **SCORER_NAMES}
_FEW_PARTICIPANTS = 15


def _test_terms(level: Level) -> dict[str, str]:
    return {
        "Interval and p": (
            "95% intervals and tests are two-way cluster-robust: "
            f"they allow for answers that share a participant or an entry. {marks_explained(level)}"
        ),
        "Holm": "The p-value adjusted for all tests of its kind within the split.",
    }


def _distinct(data: Data, rows: list[Figures]) -> list[Figures]:
    """Each row gets the `name` of its systems. A pooled row that holds only one system would repeat it."""
    systems = data.judgments["system"].unique()
    alone, pooled = len(systems) == 1 and systems[0], "chosen systems" if data.chosen.systems else "all systems"
    return [
        row | {"name": pooled if row["system"] == ALL else row["system"]}
        for row in distinct_splits(data.judgments, rows)
        if not (alone and row["system"] == ALL)
    ]


def _cell(frame: pd.DataFrame, row: Figures) -> Subset:
    part = dict(statistics.splits(frame))[row["split"]]
    who = "all participants" if row["split"] == ALL else row["split"]
    return JudgedPairs(f"{row['name']}, {who}", part if row["system"] == ALL else part[part["system"] == row["system"]])


def _parity(row: dict[str, Any], level: Level) -> str:
    verdict = TOO_EARLY if row["parity"] == "inconclusive" and not level.final else row["parity"]
    may_be_level = row["human_low"] is None or (row["human_low"] < 55 and row["human_high"] > 45)
    needed = row["judgments_needed"] if may_be_level else None
    return verdict + (f"; showing parity takes about {needed:,} judgments" if needed else "")


def _accuracy_finding(row: dict[str, Any], level: Level) -> str:
    start = f"Participants picked the human translation in {fixed(row['human'], 0)}% of {counted(row['n'], 'judgment')}"
    if row["human_low"] is None:
        return f"{start}; a test needs at least two participants and two entries."
    if row["parity"] == "inconclusive" and not level.final:
        return f"{start}. It is {TOO_EARLY} whether that differs from chance."
    verdict = {
        "equivalent": "which is within 5 points of chance",
        "different": f"which is {'better' if row['human'] > 50 else 'worse'} than chance",
        "inconclusive": "which shows neither a difference from chance nor parity with it",
    }[row["parity"]]
    return f"{start} (95% interval {fixed(row['human_low'], 0)} to {fixed(row['human_high'], 0)}), {verdict}."


def _figure(data: Data, rows: list[Figures]) -> Figure:
    shown = {
        f"{row['name']}\n{judge}": (row, judge)
        for row in rows
        for judge in JUDGES
        if row["split"] == rows[0]["split"] and row[judge] is not None
    }
    marks = [
        {"key": key, "label": row["name"], "series": JUDGE_NAMES[judge], "n": row.get(f"{judge}_n", row["n"])}
        | {"value": row[judge], "low": row[f"{judge}_low"], "high": row[f"{judge}_high"]}
        | {"colour": colour_of(data.colours, row["system"]), "pooled": row["system"] == ALL and row is not rows[0]}
        for key, (row, judge) in shown.items()
    ]
    return Figure(
        "Who finds the human translation",
        charts.intervals(marks, "Accuracy (%)", (0, 100), 50),
        f"With 95% intervals; the dashed line is chance. {sample_size(data.judgments)}",
        {key: partial(_cell, data.judgments, row) for key, (row, _) in shown.items()},
    )


def _differs_by_papers_test(test: Figures, level: Level) -> bool:
    """It treats judgments as independent, so before the end the cluster-robust test must agree."""
    return level.met_by(test["p_paper"]) and (level.final or level.met_by(test["p"]))


def _papers_table(data: Data, rows: list[Figures], comparisons: list[Figures]) -> Table:
    judges = [judge for judge in JUDGES if any(row[judge] is not None for row in rows)]
    rows = [row for row in rows if row["system"] != ALL] or rows
    cells = {(row["split"], row["name"]): row for row in rows}
    tests = {(one["split"], one["name"], one["first"], one["second"]): one for one in comparisons}

    def cell(split: str, name: str, judge: str) -> str:
        if (row := cells.get((split, name))) is None or row[judge] is None:
            return ABSENT
        pair = ("human", "ppl_llm") if judge == "human" else (judges[judges.index(judge) - 1], judge)
        test, text = tests.get((split, name, *pair)), fixed(row[judge])
        if not test or not _differs_by_papers_test(test, data.level):
            return text
        text += "*" * data.level.met_by(test["p_holm"])
        return f"†{text}" if judge == "human" else Styled(text, "underlined")

    systems = {name: Grouped("Accuracy (%)", name) for name in sorted({name for _, name in cells})}
    places = [(split, judge) for split in dict.fromkeys(split for split, _ in cells) for judge in judges]
    table = [
        {"Data split": split.capitalize(), "Judge": "Human" if judge == "human" else JUDGE_NAMES[judge]}
        | {column: cell(split, name, judge) for name, column in systems.items()}
        for split, judge in places
    ]

    def behind(index: int, column: str) -> Subset:
        name = column.label if isinstance(column, Grouped) else None
        chosen = cells.get((places[index][0], name)) or {"split": places[index][0], "system": name or ALL}
        return _cell(data.judgments, {"name": name or "all systems"} | chosen)

    marks = (
        " An underlined score differs from the one above it"
        + ", and † marks a difference between Human and PPL_LLM" * ("ppl_llm" in judges)
        + " (approximate randomisation, p < 0.05"
        + ", and the stricter rule for a study that is not finished" * (not data.level.final)
        + "). * adds that the cluster-robust test agrees after Holm's adjustment."
    )
    note = f"As Table 3 of García-Romero et al.{marks * (len(judges) > 1)} {sample_size(data.judgments)}"
    return Table("Accuracy of participants and baselines", table, note, behind, labels=2, sortable=False)


def _where(row: Figures, **more: str) -> dict[str, str]:
    return {"Split": row["split"], "System": row["name"], **more, "n": f"{row['n']:,}"}


def _tables(data: Data, rows: list[Figures], comparisons: list[Figures]) -> Iterator[Table]:
    frame, level, size = data.judgments, data.level, sample_size(data.judgments)

    def table(
        title: str, figures: list[Figures], cells: list[dict[str, str]], note: str = "", labels: int = 2
    ) -> Table:
        return Table(title, cells, f"{note} {size}".strip(), lambda row, _: _cell(frame, figures[row]), labels)

    estimates = [
        _where(row)
        | {
            name: with_interval(row[judge], row[f"{judge}_low"], row[f"{judge}_high"])
            for judge, name in JUDGE_NAMES.items()
        }
        for row in rows
    ]
    yield table("Accuracy by system and expertise", rows, estimates, "In percent, with 95% intervals.")
    chance = [
        _where(row)
        | {
            "Accuracy": fixed(row["human"]),
            **p_columns(row, level, "p_chance"),
            "Parity with chance": _parity(row, level),
        }
        for row in rows
    ]
    yield table("Participants against chance", rows, chance)
    tests = [
        _where(row, Comparison=f"{JUDGE_NAMES[row['first']]} − {JUDGE_NAMES[row['second']]}")
        | {"Points": estimate_text(row), **p_columns(row, level)}
        | {
            Grouped("Paper's test", name): p_text(row[key], level, may_mark=level.final or level.met_by(row["p"]))
            for name, key in (("p", "p_paper"), ("Holm", "p_paper_holm"))
        }
        for row in comparisons
    ]
    if tests:
        yield table("Participants against the baselines", comparisons, tests, labels=3)


def accuracy(data: Data) -> Screen:
    frame, level = data.judgments, data.level
    found = statistics.accuracy(statistics.for_statistics(frame), level)
    pooled = next(row for row in found[0] if row["split"] == row["system"] == ALL)
    rows, comparisons = (_distinct(data, table) for table in found)
    parts: list[Table | Figure] = [
        _figure(data, rows),
        _papers_table(data, rows, comparisons),
        *_tables(data, rows, comparisons),
    ]
    cautions = scorer_cautions(data)
    for kind, name in SCORER_NAMES.items():
        if not (scored := pooled[f"{kind}_n"]):
            cautions.append(f"The judged texts have no {name} scores, so that baseline is missing.")
        elif scored < len(frame):
            cautions.append(f"{name} has scores for {scored:,} of {len(frame):,} judgments, and covers only those.")
    if pooled["participants"] < _FEW_PARTICIPANTS:
        cautions.append(f"With fewer than {_FEW_PARTICIPANTS} participants, intervals and tests are rough.")
    terms = {
        "Baselines": (
            "Each calls the text with the higher perplexity human, on the very items that participants judged. "
            "A tie counts one half."
        ),
        **_test_terms(level),
        "Parity with chance": (
            "An equivalence test: “equivalent” when the 90% interval lies within 45 to 55%. "
            "“Not significant” alone does not show parity. The judgments needed follow from the design."
        ),
        "Paper's test": (
            "Paired approximate randomisation, 10,000 draws. It treats judgments as independent, "
            "and so finds differences too readily."
        ),
    }
    return Screen(_accuracy_finding(pooled, level), parts, terms | TERMS, cautions)
