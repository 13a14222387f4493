"""What results are drawn from, and the files that they leave in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from translab.corpus.files import File
from translab.corpus.reading import Reading
from translab.db.studies import Study, places_added_late
from translab.engine import InputError
from translab.reports.parts import Rows, Section
from translab.reports.publishing import Document
from translab.studies import splits
from translab.studies.data import Data, Filter
from translab.studies.file_data import file_data
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kinds import all_kinds
from translab.studies.methods_text import Conduct, file_methods, study_methods
from translab.studies.package import reading as packages
from translab.studies.screens import all_sections
from translab.studies.spec import Spec
from translab.workflows import studies
from translab.workflows.studies import events, results, tables
from translab.workflows.studies.frozen import shows, systems_of, wording_of

DEMO_NOTICE = (
    "This is the demo. Its reference is a model-written stand-in for a human translation, "
    "and the answers that came with it are simulated."
)
_CLOSED_EARLY = (
    "The study was closed before all its places were finished, so the stricter rule for significance stays. "
    "“Too early to tell” means that its answers do not meet that rule."
)


@dataclass(frozen=True)
class Subject:
    """What a dashboard or a report is about: a study, a study's package, or a file of judgments."""

    title: str
    data: Data
    study: Study | None = None
    remarks: Sequence[str] = ()  # where it came from, how it was read, and what was left out
    design: tuple[Spec, Conduct] | None = None

    @classmethod
    def of(cls, study: Study) -> Subject:
        conduct = Conduct(
            (study.source_lang, study.target_lang),
            wording_of(study).example_is_solved,
            places_added_late(study.id),
            {one.name: one.made_with for one in systems_of(study) if one.made_with and shows(study, one)},
            json.loads(study.model or "null"),
        )
        # With the seed, a participant could work out the answers.
        spec = studies.spec_of(study).model_copy(update={} if study.state == "closed" else {"seed": None})
        data = results.study_data(study)
        remarks = [DEMO_NOTICE] * study.demo + [_CLOSED_EARLY] * (study.state == "closed" and not data.level.final)
        return cls(study.name, data, study, remarks, (spec, conduct))

    @classmethod
    def of_file(cls, kind: str | None, file: File, reading: Reading) -> Subject:
        """A package says what kind it is."""
        if kind is None or packages.is_package(file):
            spec, manifest, data = packages.read(file)
            return cls(spec.name, data, None, manifest.remarks, (spec, manifest.conduct))
        data = file_data(all_kinds()[kind], JudgmentTable(file, reading, kind))
        return cls(file.name, data, remarks=list(filter(None, (*reading.remarks, reading.left_out_sentence()))))

    @property
    def notices(self) -> list[str]:
        simulated = 0 if DEMO_NOTICE in self.remarks else int(self.data.judgments["simulated"].sum())
        return [
            *self.remarks,
            *([f"{simulated:,} of these {self.data.kind.unit}s are simulated."] if simulated else []),
        ]

    def checked(self, chosen: Filter) -> Filter:
        return splits.checked(self.data, chosen)

    def methods(self, chosen: Filter) -> str:
        if self.design is None:
            return file_methods(self.title, self.data, chosen)
        return study_methods(*self.design, self.data, chosen)

    def sections(self, chosen: Filter) -> list[Section]:
        return list(all_sections(self.data, chosen))

    def document(self, chosen: Filter) -> Document:
        notices = [*self.notices, self.data.filtered(chosen).scope]
        return Document(self.title, self.sections(chosen), notices, {"Methods": self.methods(chosen)})

    def events(self, chosen: Filter | None) -> pd.DataFrame:
        """Under a filter, the events of the rows that the results count. Without one, all, with those of warm-ups."""
        if not (self.study and self.data.kind.event):
            raise InputError(f"{self.title} logs no events.")
        keys, frame = ["participant", "position"], events.of_study(self.study)
        rows = (self.data if chosen is None else self.data.filtered(chosen)).judgments
        about = rows[[name for name in (*keys, "mode", "entry") if name in rows]].astype(object)
        frame = frame.astype({"position": object}).merge(about, on=keys, how="left" if chosen is None else "inner")
        simulated = self.data.people.set_index("participant")["simulated"].astype(int)
        return frame.assign(simulated=frame["participant"].map(simulated).astype("Int64"))

    def event_table(self, chosen: Filter | None, file_format: str) -> bytes:
        return tables.as_file(self.events(chosen), file_format)

    def table(
        self,
        unit: Literal["judgment", "participant"],
        chosen: Filter | None,
        file_format: str,
        prolific_ids: bool = False,
    ) -> bytes:
        """The rows that the results count under a filter. Without one, everyone's; `included` marks who counts."""
        if chosen is None:
            whole = tables.judgment_frame if unit == "judgment" else tables.participant_frame
            return tables.as_file(whole(self.data, prolific_ids), file_format)
        used = self.data.filtered(chosen)
        return tables.as_file(
            tables.rows_frame(used, Rows(unit, used.judgments), used.scope, prolific_ids), file_format
        )
