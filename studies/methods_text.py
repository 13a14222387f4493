"""A methods paragraph, written from a study's real settings and data."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from translab.engine.languages import english_name
from translab.engine.phrases import counted
from translab.engine.prompts import Instructions
from translab.records import MadeWith, ModelIdentity
from translab.reports.inference import BOUNDARY
from translab.reports.rounding import fixed
from translab.studies.analysis import STATISTICS
from translab.studies.data import Data, Filter
from translab.studies.factors import factors
from translab.studies.kinds import kind_of
from translab.studies.screening import Screened
from translab.studies.spec import Spec


class Conduct(NamedTuple):
    """What a study's settings do not say."""

    languages: tuple[str, str]
    example_is_solved: bool
    added_places: Sequence[tuple[int, int]]  # how many, and after how many answers
    made_with: Mapping[str, MadeWith] = {}  # by name, the shown systems that Translab translated
    model: ModelIdentity | None = None  # as it was frozen


def _stopping(spec: Spec, conduct: Conduct, data: Data) -> list[str]:
    planned = spec.places - sum(places for places, _ in conduct.added_places)
    additions = ", and ".join(
        f"{counted(places, 'place')} after {counted(answers, 'answer')}" for places, answers in conduct.added_places
    )
    sentences = []
    if additions:
        sentences.append(f"Collection began with {counted(planned, 'place')}, and was extended by {additions}.")
    if data.level.share is not None:
        sentences.append(
            f"Not all of its {counted(spec.places, 'place')} are finished, so significance needs "
            f"|z| > {BOUNDARY} / √t, where t = {fixed(data.level.share, 2)} "
            "is the share of the planned judgments that are in."
        )
    return sentences


def _prompted(conduct: Conduct) -> list[str]:
    sentences, first_with = [], dict[Instructions, str]()
    for name, made in conduct.made_with.items():
        if instructions := Instructions.of(made.get("prompt")):
            twin = first_with.setdefault(instructions, name)
            model = "One machine was" if name == made["model"] else f"“{name}” came from"
            place = ", reached through a server" * (made["precision"] == "served")
            search = "greedy search" if made["beams"] == 1 else f"a beam width of {made['beams']}"
            decoding = "sampled its words" if made.get("decoding") == "sampled" else f"used {search}"
            asked = instructions.described() if twin == name else f"the same prompt as “{twin}”"
            sentences.append(f"{model} {made['model']}{place}. It {decoding}, and was given {asked}.")
    return sentences


def _frozen_model(model: ModelIdentity) -> str:
    if model["precision"] == "served":
        return "The model was reached through a server, so Translab could not check that its weights stayed the same."
    return f"The model was frozen at revision {model['revision']}, in the precision {model['precision']}."


def _conditions(spec: Spec) -> list[str]:
    sentences = (
        [
            (
                f"Participants were randomised to {len(spec.conditions)} conditions "
                f"({', '.join(condition.name for condition in spec.conditions)})."
            )
        ]
        if len(spec.conditions) > 1
        else []
    )
    for condition in spec.conditions:
        who = f"In “{condition.name}” they" if len(spec.conditions) > 1 else "They"
        if condition.practice:
            sentences.append(
                f"{who} first practised on {counted(condition.practice, 'other item')} with "
                f"feedback{' and surprising words highlighted' if condition.highlight else ''}."
            )
        if context := spec.context_in(condition):
            sentences.append(f"{who} saw up to {counted(context, 'source sentence')} of context on each side.")
    return sentences


def _narrowed(data: Data, chosen: Filter) -> list[str]:
    used = data.filtered(chosen)
    simulated, uncounted = int(used.judgments["simulated"].sum()), counted(used.uncounted, "participant")
    return [
        f"Of these {data.kind.unit}s, {simulated:,} {'is' if simulated == 1 else 'are'} simulated."
        if simulated
        else "",
        f"It leaves out {uncounted} who had been excluded, or replaced after leaving." if used.uncounted else "",
        "" if chosen.expert is None else f"It is limited to {'experts' if chosen.expert else 'non-experts'}.",
        "It is limited to those who finished." if chosen.finished_only else "",
        "It also counts excluded and replaced participants." if chosen.left_out else "",
        "" if chosen.condition is None else f"It is limited to the condition “{chosen.condition}”.",
        f"It is limited to {data.kind.unit}s of {', '.join(chosen.systems)}." if chosen.systems else "",
        f"Sets {', '.join(chosen.without_sets)} are left out." if chosen.without_sets else "",
        f"Results are split by “{factors(data)[chosen.by].label}”." if chosen.by else "",
    ]


def described_corpus(spec: Spec, conduct: Conduct, screening: Sequence[Screened]) -> str:
    entries = sum(row["entries"] for row in screening)
    kept = sum(row["entries"] for row in screening if row["outcome"] == "kept")
    return (
        f"The corpus “{spec.corpus}” ({' to '.join(map(english_name, conduct.languages))}) "
        f"has {entries:,} entries, of which {kept:,} passed the filters"
        + " and had distinct, non-empty translations" * bool(spec.shown_systems)
        + "."
    )


def described_design(spec: Spec, conduct: Conduct) -> list[str]:
    analysis, example = kind_of(spec).analysis(), "An example with placeholders for texts showed only how to answer."
    uniform = "All translations were shown in one typography."
    typography = uniform if spec.uniform_typography else "Translations were shown as imported."
    return [
        *analysis.describe_design(spec),
        *_prompted(conduct),
        _frozen_model(conduct.model) if conduct.model else "",
        typography * bool(spec.shown_systems),
        analysis.describe_solved_example() if conduct.example_is_solved else example * (not analysis.writes),
        *_conditions(spec),
        f"Each participant also met {counted(spec.attention_checks, 'attention check')}."
        if spec.attention_checks
        else "",
    ]


def study_methods(spec: Spec, conduct: Conduct, data: Data, chosen: Filter) -> str:
    used, analysis = data.filtered(chosen), data.kind.analysis()
    people = used.judgments.drop_duplicates("participant")
    experts = (
        f", among them {counted(int((people['expert'] == 1).sum()), 'expert')}"
        if people["expert"].notna().any()
        else ""
    )
    sentences = [
        described_corpus(spec, conduct, data.screening),
        *described_design(spec, conduct),
        (
            f"The analysis covers {counted(len(used.judgments), data.kind.unit)} by "
            f"{counted(len(people), 'participant')}{experts}."
        ),
        *_narrowed(data, chosen),
        *analysis.describe_measures(data),
        analysis.describe_statistics(),
        *_stopping(spec, conduct, data),
        "The design's seed is withheld until the study is closed."
        if spec.seed is None
        else f"The design's seed was {spec.seed}.",
    ]
    return " ".join(filter(None, sentences))


def file_methods(name: str, data: Data, chosen: Filter) -> str:
    assert data.kind.file_format
    used = counted(len(data.filtered(chosen).judgments), "judgment")
    sentences = [
        f"The analysis covers {used} from {name}.",
        *_narrowed(data, chosen),
        STATISTICS.format(unit=data.kind.file_format.clusters),
    ]
    return " ".join(filter(None, sentences))
