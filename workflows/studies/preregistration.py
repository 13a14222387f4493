"""What a study will do, written down before it is launched."""

from datetime import UTC, datetime

import numpy as np

from translab.engine import InputError
from translab.engine.phrases import counted
from translab.reports.inference import BOUNDARY
from translab.reports.parts import Section
from translab.reports.publishing import Document
from translab.studies import planner, wording
from translab.studies.kinds import kind_of
from translab.studies.methods_text import Conduct, described_corpus, described_design
from translab.studies.package import anonymity
from translab.studies.package.survey_text import survey_text
from translab.studies.screens.plan import plan_screen
from translab.studies.spec import Spec
from translab.workflows import corpora, studies
from translab.workflows.studies.packages import software

_WATCHING = (
    "Results may be watched while answers come in. Until all planned places are finished, a finding counts as "
    f"significant only if |z| > {BOUNDARY} / √t, where z comes from the cluster-robust p-value and t is the share of "
    "the planned judgments that are in. After that it needs p < 0.05. If the study is closed early, the stricter rule "
    "stays. Places added after the first answer will be reported."
)


def _size(spec: Spec, difference: float) -> list[str]:
    sentences = [
        f"The study will have {counted(spec.places, 'place')} with {counted(spec.test_items, 'test item')} each, "
        f"{counted(spec.places * spec.test_items, kind_of(spec).unit)} in all. "
        "Collection ends when all places are finished."
    ]
    if own := kind_of(spec).analysis().planner:
        people = spec.places // len(spec.conditions)
        reached = planner.power_with(own, spec, people, difference, np.random.default_rng(0))
        sentences += [
            f"That gives {reached:.0%} power to detect {own.question(spec, difference)}.",
            own.assumptions,
        ]
    return sentences


def _exclusions(spec: Spec) -> str:
    rules = [rule for rule in kind_of(spec).analysis().flag_rules if spec.attention_checks or "checks" not in rule]
    lines = [
        f"Someone who has been away for {spec.abandon_after_minutes:g} minutes without finishing gives up their place. "
        "If another person takes it, the first one's answers are left out. Other unfinished participants count.",
        "Answers that a participant withdraws are erased. Practice items and attention checks are never analysed.",
        "These signs flag a participant. An exclusion is the researcher's decision, is recorded with its reason, "
        "and frees the place:",
        *(f"– {rule}" for rule in rules),
    ]
    return "\n".join(lines)


def preregistration(spec: Spec, difference: float = 10, power: float = 0.8) -> Document:
    check = studies.check(spec)
    if check.problem:
        raise InputError(check.problem)
    spec = anonymity.public_spec(check.spec, anonymity.scrubber([spec.completion_code])).model_copy(
        update={"seed": None}
    )
    corpus, analysis, screened = corpora.get(spec.corpus), kind_of(spec).analysis(), check.screening.rows()
    words = wording.today(kind_of(spec).folder, spec.language)
    made = {one.name: one.made_with for one in corpora.systems(corpus.id) if one.made_with}
    shown = {name: made[name] for name in spec.shown_systems if name in made}
    conduct = Conduct((corpus.source_lang, corpus.target_lang), words.example_is_solved, [], shown)
    sections: list[Section] = [("Entries", check.screen())]
    if analysis.planner:
        sections.insert(0, ("Power", plan_screen(studies.plan(spec, difference, power), power)))
    design = [described_corpus(spec, conduct, screened), *described_design(spec, conduct)]
    texts = {
        "Design, as the report will describe it": " ".join(filter(None, design)),
        "Planned size and power": " ".join(_size(spec, difference)),
        "Exclusion rules": _exclusions(spec),
        "Tests": " ".join([*analysis.describe_tests(spec), analysis.describe_statistics()]),
        "Watching the study": _WATCHING,
        **survey_text(spec, words),
        "Study file, without the seed": spec.to_toml(),
        "Software": ", ".join(f"{name} {number}" for name, number in software().items()),
    }
    notices = [f"Written on {datetime.now(UTC).date().isoformat()}.", corpora.DEMO_PROVENANCE * corpus.demo]
    return Document(f"Pre-registration: {spec.name}", sections, notices, texts)
