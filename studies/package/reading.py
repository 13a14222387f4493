"""From a package back to the data of a dashboard."""

import zipfile
from dataclasses import replace

import pandas as pd
from pydantic import ValidationError

from translab.corpus.containers import member, member_names
from translab.corpus.file_kinds import kind_of as file_kind
from translab.corpus.files import File
from translab.corpus.reading import Reading
from translab.corpus.spreadsheets import unprotect
from translab.engine import InputError
from translab.reports.inference import Level
from translab.reports.scored_texts import SCORERS
from translab.studies.data import Data
from translab.studies.design import UNCOUNTED_ROLES
from translab.studies.file_data import file_data
from translab.studies.judgment_tables import JudgmentTable
from translab.studies.kinds import kind_of
from translab.studies.package.manifest import JUDGMENTS, MANIFEST, STIMULI, STUDY_FILE, Manifest
from translab.studies.spec import Spec
from translab.studies.study_files import read_spec


def _folder(file: File) -> str | None:
    """Where its files lie. Unpacking a package and packing it again puts them into a folder."""
    try:
        names = member_names(file) if file_kind(file) == "zip" else []
    except zipfile.BadZipFile:
        return None
    return next((name.removesuffix(MANIFEST) for name in names if name.rpartition("/")[2] == MANIFEST), None)


def is_package(file: File) -> bool:
    return _folder(file) is not None


def _texts(stimuli: File, order: list[str]) -> pd.DataFrame:
    columns = ["entry", "source", "system", "text"]
    try:
        with stimuli.open() as stream:
            table = pd.read_csv(stream, dtype=str, keep_default_na=False)
        table = table[~table["role"].isin(UNCOUNTED_ROLES)]
        numbers = table[list(SCORERS)].replace("", "nan").astype(float)
        if (numbers <= 0).any(axis=None) or (numbers > 1e300).any(axis=None):
            raise ValueError("a perplexity is out of range")
        texts = table[columns].map(unprotect).assign(human=table["human"] == "1").join(numbers)
    except (KeyError, ValueError) as error:
        raise InputError(f"{STIMULI} is not as Translab wrote it: {error}.") from None
    places = {name: place for place, name in enumerate(order)}
    distinct = texts.drop_duplicates(columns)
    return distinct.sort_values("system", key=lambda names: names.map(places), kind="stable", ignore_index=True)


def read(archive: File) -> tuple[Spec, Manifest, Data]:
    if (folder := _folder(archive)) is None:
        raise InputError(f"{archive.name} is not a study's package: a ZIP file that holds {MANIFEST}.")

    def inside(name: str) -> File:
        if folder + name not in member_names(archive):
            raise InputError(f"{archive.name} lacks {name}. Get the whole package.")
        return member(archive, folder + name)

    try:
        manifest = Manifest.model_validate_json(inside(MANIFEST).head())
    except ValidationError as error:
        where, problem = next((".".join(map(str, one["loc"])), one["msg"]) for one in error.errors())
        if where == "format":
            raise InputError(f"{archive.name} was made by a newer Translab. Upgrade to open it.") from None
        raise InputError(f"{MANIFEST} in {archive.name} is damaged. {where or 'The file'}: {problem}.") from None
    spec = read_spec(inside(STUDY_FILE).head().decode("utf-8-sig", errors="replace"))
    if (kind := kind_of(spec)).file_format is None:
        raise InputError(f"A {kind.name} study cannot be analysed from a file. Read the package's report.html.")
    table = JudgmentTable(inside(JUDGMENTS), Reading(), kind.name, exact_labels=True)
    scorers: dict[str, str] = {name: scorer.model for name, scorer in manifest.scorers.items()}
    data = replace(
        file_data(kind, table, [*spec.before, *spec.after]),
        texts=_texts(inside(STIMULI), list(manifest.colours)),
        colours=manifest.colours,
        scorers=scorers,
        judged_scorers=[name for name, scorer in manifest.scorers.items() if scorer.is_judged],
        untrained_scorers=manifest.scorer_cautions,
        scorer_prompts={name: scorer.prompt for name, scorer in manifest.scorers.items() if scorer.prompt},
        systems=spec.systems,
        sets=kind.analysis().sets(spec),
        conditions=[condition.name for condition in spec.conditions],
        screening=manifest.screening,
        quality=manifest.automatic_scores,
        level=Level(manifest.share_in),
        provenance=manifest.provenance,
    )
    return spec, manifest, data
