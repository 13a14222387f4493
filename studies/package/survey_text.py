"""Everything that participants read besides the items, as sections of a document."""

from collections.abc import Sequence
from itertools import chain

from translab.studies.kinds import kind_of
from translab.studies.package.codebook import answers_to
from translab.studies.questions import Question
from translab.studies.spec import Spec
from translab.studies.steps import consent_text
from translab.studies.wording import StudyWording


def _listed(questions: Sequence[Question]) -> str:
    return "\n".join(f"{one.text}{' (optional)' * (not one.required)} {answers_to(one)}" for one in questions)


def survey_text(spec: Spec, words: StudyWording) -> dict[str, str]:
    example = [words.example.get(name, []) for name in ("text", "source", "card", "texts")]
    sections = {
        "Survey: title": spec.title or words.title,
        "Survey: consent": consent_text(spec, words),
        "Survey: questions before the items": _listed(spec.before),
        "Survey: instructions and example": "\n".join(
            line for part in example for line in ([part] if isinstance(part, str) else part)
        ),
        "Survey: asked about each item": f"{words.prompt}\n{_listed(kind_of(spec).item_questions(spec, words.item))}",
        "Survey: instructions on the way": "\n".join(text for key, text in words.screen.items() if key[:4] == "how_"),
        "Survey: questions on the way": _listed([*chain(*kind_of(spec).added_questions(spec, words).values())]),
        "Survey: questions after the items": _listed(spec.after),
    }
    return {name: text.strip() for name, text in sections.items() if text}
