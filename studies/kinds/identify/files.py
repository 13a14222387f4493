"""A file of identification judgments, from `study export` or collected elsewhere."""

import pandas as pd

from translab.reports.scored_texts import SCORERS
from translab.studies.judgment_tables import JudgmentTable

PERPLEXITIES = [f"{scorer}_{side}" for scorer in SCORERS for side in ("ht", "mt")]


def read_judgments(table: JudgmentTable) -> pd.DataFrame:
    table.drop_unanswered(["correct"])
    frame = pd.DataFrame(
        {
            **{name: table.labels(name, required=True)[0] for name in ("participant", "item")},
            **{name: table.labels(name)[0] for name in ("group", "entry", "system", "human_name", "choice")},
            **{name: table.text(name) for name in ("human_text", "mt_text")},
            "correct": table.truth("correct"),
            **{name: table.numbers(name, 1e-300, 1e300, "a positive number") for name in PERPLEXITIES},
            **table.shared_columns(),
        }
    )
    frame["entry"] = frame["entry"].mask(frame["entry"] == "", frame["item"])
    frame["human_name"] = frame["human_name"].replace("", "human")
    if (repeated := frame.duplicated(["participant", "group", "item", "system", "human_name", "condition"])).any():
        raise table.fail(int(repeated.argmax()), "this participant has already answered this item")
    return frame


def texts_in(judgments: pd.DataFrame) -> pd.DataFrame:
    items = judgments.drop_duplicates(["entry", "system", "human_name"]).replace({"system": {"": "machine"}})
    sides = [
        items[["source", "entry"]].assign(
            system=items[name],
            text=items[text],
            human=side == "ht",
            **{scorer: items[f"{scorer}_{side}"] for scorer in SCORERS},
        )
        for side, name, text in (("ht", "human_name", "human_text"), ("mt", "system", "mt_text"))
    ]
    return pd.concat(sides, ignore_index=True).drop_duplicates(["entry", "system"])
