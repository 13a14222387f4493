"""A study's results as files."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from translab.corpus.files import File
from translab.corpus.reading import Reading
from translab.corpus.spreadsheets import WRITERS
from translab.db.studies import Study, places_added_late
from translab.engine import InputError
from translab.reports import publishing
from translab.studies.data import Data, Filter
from translab.studies.methods_text import Conduct, file_methods, study_methods
from translab.studies.screens import all_sections
from translab.workflows import studies
from translab.workflows.studies import results
from translab.workflows.studies.frozen import shows, systems_of, wording_of

DEMO_NOTICE = (
    "This is the demo. Its reference is a model-written stand-in for a human translation, "
    "and the answers that came with it are simulated."
)


def _write(frame: pd.DataFrame, file_format: str) -> bytes:
    if file_format not in WRITERS:
        raise InputError(f"Unknown format {file_format!r}. Use {', '.join(WRITERS)}.")
    plain = frame.astype(object)
    return WRITERS[file_format](list(frame.columns), plain.where(plain.notna(), None).itertuples(index=False))


def _with_digits(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(dict.fromkeys(("expert", "included", "finished", "simulated"), "Int64"))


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
    return people[["participant", "status", "flags", "excluded_because", "link"]].join(
        pd.DataFrame(columns, index=people.index, dtype=object)
    )


def judgment_frame(study: Study, prolific_ids: bool = False) -> pd.DataFrame:
    """One row per judgment, everyone's; `included` marks those that the analyses use."""
    data = results.study_data(study)
    times = pd.to_datetime(data.judgments["stored_at"].astype(float), unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    frame = data.judgments.assign(stored_at=times).astype({"participant": object})
    personal = _personal_columns(data, prolific_ids).astype({"participant": object})
    return _with_digits(frame.merge(personal, on="participant", how="left"))


def judgment_table(study: Study, file_format: str, prolific_ids: bool = False) -> bytes:
    return _write(judgment_frame(study, prolific_ids), file_format)


def participant_table(study: Study, file_format: str, prolific_ids: bool = False) -> bytes:
    data = results.study_data(study)
    progress = data.people[
        ["group", "condition", "expert", "included", "finished", "simulated", "answered", "seconds_per_item"]
    ]
    return _write(_with_digits(_personal_columns(data, prolific_ids).join(progress)), file_format)


@dataclass(frozen=True)
class Subject:
    """What a dashboard or a report is about: a study, or a file of judgments."""

    title: str
    data: Data
    study: Study | None = None
    about_file: Sequence[str] = ()  # how it was read, and what was left out

    @classmethod
    def of(cls, study: Study) -> Subject:
        return cls(study.name, results.study_data(study), study)

    @classmethod
    def of_file(cls, kind: str, file: File, reading: Reading) -> Subject:
        data = results.file_data(kind, file, reading)
        return cls(file.name, data, about_file=list(filter(None, (*reading.remarks, reading.left_out_sentence()))))

    @property
    def notices(self) -> list[str]:
        if self.study and self.study.demo:
            return [DEMO_NOTICE]
        simulated = int(self.data.judgments["simulated"].sum())
        return [*self.about_file, *([f"{simulated:,} of these judgments are simulated."] if simulated else [])]

    def methods(self, chosen: Filter) -> str:
        chosen = replace(chosen, condition=None)
        if self.study is None:
            return file_methods(self.title, self.data, chosen)
        study = self.study
        conduct = Conduct(
            (study.source_lang, study.target_lang),
            wording_of(study).example_is_solved,
            places_added_late(study.id),
            {one.name: one.made_with for one in systems_of(study) if one.made_with and shows(study, one)},
        )
        return study_methods(studies.spec_of(study), conduct, self.data, chosen)

    def sections(self, chosen: Filter) -> list[publishing.Section]:
        return list(all_sections(self.data, chosen))

    def report(self, chosen: Filter) -> bytes:
        return publishing.report_html(self.title, self.methods(chosen), self.notices, self.sections(chosen)).encode()

    def figures(self, chosen: Filter) -> bytes:
        return publishing.figures_zip(self.sections(chosen))
