"""Judgments and participants as tables for a file."""

import json

import pandas as pd

from translab.corpus.spreadsheets import WRITERS
from translab.engine import InputError
from translab.reports.parts import Rows
from translab.studies.data import Data

_ABOUT_PERSON = ("participant", "status", "flags", "excluded_because", "link")
_EXCEL_ROWS = 1_048_575
_TIMES = ("consented_at", "total_seconds")
_PROGRESS = ("group", "condition", "expert", "included", "finished", "simulated", "answered", "seconds_per_item")


def as_file(frame: pd.DataFrame, file_format: str) -> bytes:
    if file_format not in WRITERS:
        raise InputError(f"Unknown format {file_format!r}. Use {', '.join(WRITERS)}.")
    if file_format == "xlsx" and len(frame) > _EXCEL_ROWS:
        raise InputError(f"The table has {len(frame):,} rows, and Excel holds {_EXCEL_ROWS:,}. Use csv.")
    plain = frame.astype(object)
    return WRITERS[file_format](list(frame.columns), plain.where(plain.notna(), None).itertuples(index=False))


def _present(frame: pd.DataFrame, *names: str) -> list[str]:
    return [name for name in names if name in frame]


def _written_out(frame: pd.DataFrame) -> pd.DataFrame:
    """Truth values as 1 and 0, and times in UTC."""
    times = {
        name: pd.to_datetime(frame[name].astype(float), unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ")
        for name in _present(frame, "stored_at", "consented_at")
    }
    truths = _present(frame, "expert", "included", "finished", "simulated")
    return frame.assign(**times).astype(dict.fromkeys(truths, "Int64"))


def _personal_columns(data: Data, prolific_ids: bool) -> pd.DataFrame:
    def cell(value: object) -> object:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value

    people = data.people
    columns = {
        f"q_{question.id}": [cell(answers.get(question.id)) for answers in people["answers"]]
        for question in data.questions
    }
    if prolific_ids:
        columns |= {
            f"prolific_{name}": [ids.get(name) for ids in people["prolific"]] for name in ("pid", "study", "session")
        }
    told = pd.DataFrame(columns, index=people.index, dtype=object)
    return people[_present(people, *_ABOUT_PERSON)].join(told).join(people[_present(people, *_TIMES)])


def judgment_frame(data: Data, prolific_ids: bool = False) -> pd.DataFrame:
    frame = data.judgments.drop(columns=_present(data.judgments, *data.lacking)).astype({"participant": object})
    personal = _written_out(_personal_columns(data, prolific_ids)).astype({"participant": object})
    return _written_out(frame).merge(personal, on="participant", how="left")


def participant_frame(data: Data, prolific_ids: bool = False) -> pd.DataFrame:
    progress = data.people[_present(data.people, *_PROGRESS)]
    return _written_out(_personal_columns(data, prolific_ids).join(progress))


def rows_frame(data: Data | None, rows: Rows, scope: str, prolific_ids: bool = False) -> pd.DataFrame:
    """What a screen or a mark was computed from. Each row says what it was chosen by."""
    frame = rows.frame
    if data and rows.unit == "judgment":
        frame = judgment_frame(data.with_judgments(frame), prolific_ids)
    elif data and rows.unit == "participant":
        theirs = data.judgments[data.judgments["participant"].isin(frame["participant"])]
        frame = participant_frame(data.with_judgments(theirs), prolific_ids)
    return frame.assign(filters=scope)
