"""The studies that judge the translations of another's participants."""

from translab.db import origins, studies
from translab.db.studies import Study
from translab.reports.parts import sample_size
from translab.studies.data import Data, Filter, Later
from translab.studies.kinds import kind_of
from translab.workflows.studies.frozen import spec_of, systems_of


def of_study(study: Study) -> list[Study]:
    passed_on = origins.corpora_from(study.id)
    everything = studies.all_studies() if passed_on else []
    return [one for one in everything if one.corpus_id in passed_on and kind_of(spec_of(one)).follow_up_label]


def found_by(later: Study, data: Data) -> Later:
    origin, used = origins.of_corpus(later.corpus_id), data.filtered(Filter())
    modes = {one["system"]: one["mode"] for one in origin["modes"]} if origin else {}
    names = {system.name: modes[system.id] for system in systems_of(later) if system.id in modes}
    title, rows = data.kind.analysis().by_system(used) if len(used.judgments) else ("", [])
    by_mode = {names[row["name"]]: row for row in rows if row["name"] in names}
    return Later(later.name, title, by_mode, f"{sample_size(used.judgments)} {used.scope}")
