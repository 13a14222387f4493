"""The table of judgments of a best-worst study, and the sentences behind some of its rows."""

import re
from typing import Any

import numpy as np
import pandas as pd

from translab.reports.parts import Candidate, Example, Subset
from translab.reports.scored_texts import SCORER_NAMES, SCORERS
from translab.studies.analysis import Columns, ItemAnswers

COLUMNS = {
    "set": "The set of translations that was shown.",
    "entry": "The source's line in the corpus.",
    "best": "The translation that was picked as the best.",
    "worst": "The translation that was picked as the worst.",
    "best_rating": "The rating of the best, from 0 to 4.",
    "worst_rating": "The rating of the worst, from 0 to −4.",
    "difficulty": "How hard the choice was, from 1 (very easy) to 5 (very hard); empty if it was not asked.",
    "comment": "What the participant wrote about the set.",
    "source": "The source text.",
    "item#": "The name of the translation that was shown as “Translation #”.",
    "text#": "The text of “Translation #”, as shown.",
    "human#": "1 if “Translation #” was a human translation, else 0.",
    **{f"{kind}_#": f"{name} of “Translation #”; empty if it has no score." for kind, name in SCORER_NAMES.items()},
}


def judgments(answers: ItemAnswers) -> Columns:
    frame, on_screen = answers.frame, np.take_along_axis(answers.text_rows, answers.orders, axis=1)
    columns: Columns = {"set": frame["test_number"].astype(str), "entry": frame["entry"]}
    for pick in ("best", "worst"):
        columns |= answers.about_texts(on_screen[np.arange(len(frame)), frame[pick].astype(int)], system=pick)
    columns |= {name: frame[name].astype(int) for name in ("best_rating", "worst_rating")}
    columns |= {"difficulty": frame["difficulty"].astype("Int64"), "comment": frame["comment"].fillna("").astype(str)}
    columns |= answers.about_texts(on_screen[:, 0], source="source")
    for place, rows in enumerate(on_screen.T, 1):
        scores = {scorer: f"{scorer}_{place}" for scorer in SCORERS}
        columns |= answers.about_texts(rows, system=f"item{place}", text=f"text{place}", **scores)
        columns[f"human{place}"] = answers.texts["human"].to_numpy(int)[rows]
    return columns


def item_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if re.fullmatch(r"item\d+", name)]


def showing(frame: pd.DataFrame, *systems: str) -> Subset:
    shown = frame[item_columns(frame)]
    has_all = pd.concat([shown.eq(system).any(axis=1) for system in systems], axis=1).all(axis=1)
    return JudgedSets(f"Sets with {' and '.join(systems)}", frame[has_all])


class JudgedSets(Subset):
    def items(self) -> list[Any]:
        keys = ["set"] if (self.frame["set"] != "").any() else item_columns(self.frame)
        return list(self.frame.groupby(keys, sort=False).indices.values())

    def example(self, rows: pd.DataFrame) -> Example:
        first = rows.iloc[0]
        texts = {first[column]: first[column.replace("item", "text")] for column in item_columns(rows) if first[column]}
        candidates = [
            Candidate(name, texts[name], f"best {(rows['best'] == name).sum()}, worst {(rows['worst'] == name).sum()}")
            for name in sorted(texts)
        ]
        return Example(f"Set {first['set']}", first["source"], candidates)
