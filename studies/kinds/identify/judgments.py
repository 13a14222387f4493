"""The table of judgments of an identification study, and the sentences behind some of its rows."""

from typing import Any

import pandas as pd

from translab.engine.phrases import counted
from translab.reports.parts import Candidate, Example, Subset
from translab.reports.scored_texts import SCORER_NAMES, SCORERS
from translab.studies.analysis import Columns, ItemAnswers

COLUMNS = {
    "item": "The pair of translations that was shown. Members of a group share some.",
    "entry": "The source's line in the corpus.",
    "shared": "Whether the whole group judged this item.",
    "correct": "1 if the human translation was chosen, else 0.",
    "human_position": "Where the human translation stood: 1 or 2.",
    "source": "The source text.",
    "human_name": "Which of the corpus's human translations was shown.",
    "human_text": "The human translation, as shown.",
    "system": "The machine system.",
    "mt_text": "The machine translation, as shown.",
    **{
        f"{scorer}_{side}": f"{SCORER_NAMES[scorer]} of the {which} translation; empty if it has no score."
        for scorer in SCORERS
        for side, which in (("ht", "human"), ("mt", "machine"))
    },
}


def judgments(answers: ItemAnswers) -> Columns:
    frame, (human, machine), side = answers.frame, answers.text_rows.T, answers.orders.argmin(1)
    return {
        "item": frame["item"].astype(str),
        "entry": frame["entry"],
        "shared": frame["role"] == "shared",
        "correct": (frame["choice"] == side).astype(int),
        "human_position": side + 1,
        **answers.about_texts(human, source="source", system="human_name", text="human_text"),
        **answers.about_texts(human, **{scorer: f"{scorer}_ht" for scorer in SCORERS}),
        **answers.about_texts(machine, system="system", text="mt_text"),
        **answers.about_texts(machine, **{scorer: f"{scorer}_mt" for scorer in SCORERS}),
    }


class JudgedPairs(Subset):
    def items(self) -> list[Any]:
        return list(self.frame.groupby(["entry", "system", "human_name"], sort=False).indices.values())

    def example(self, rows: pd.DataFrame) -> Example:
        first, right, times = rows.iloc[0], int(rows["correct"].sum()), counted(len(rows), "time")
        candidates = [
            Candidate(first["human_name"], first["human_text"], f"called human {right} of {times}"),
            Candidate(first["system"] or "machine", first["mt_text"], f"called human {len(rows) - right} of {times}"),
        ]
        return Example(f"Entry {first['entry']}", first["source"], candidates)
