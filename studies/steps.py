"""The screens of a survey: what the browser may know of each, and which responses fit it."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

from pydantic import ValidationError, field_validator

from translab.records import Item, Task
from translab.studies.answers import FromBrowser
from translab.studies.kind import View
from translab.studies.kinds import kind_of
from translab.studies.questions import Question, is_blank
from translab.studies.spec import Condition, Spec
from translab.studies.wording import StudyWording


class Consent(FromBrowser):
    agree: bool

    @field_validator("agree")
    @classmethod
    def _given(cls, agree: bool) -> bool:
        if not agree:
            raise ValueError("consent is not given")
        return agree


@dataclass(frozen=True)
class Step:
    id: str
    purpose: Literal["consent", "questions", "example", "practice", "item"]
    view: View  # blind: no system, role or item number
    questions: Sequence[Question] = ()
    answer: type[FromBrowser] = FromBrowser
    task: Task | None = None
    is_gate: bool = False  # the browser learns of no later step until this one is answered

    def for_browser(self) -> View:
        questions = [question.for_browser() for question in self.questions]
        # A tab that stays open through an upgrade from 0.2 reads `picks` on every step.
        return {"id": self.id, "kind": self.purpose, "picks": [], "questions": questions, **self.view}

    def clean(self, response: Mapping[str, Any]) -> dict[str, Any] | None:
        """The response as it is stored, or None if it does not answer this step."""
        try:
            answer = self.answer.model_validate(response, context=self.view)
        except ValidationError:
            return None
        if not all(question.accepts(response.get(question.id)) for question in self.questions):
            return None
        told = {one.id: one.stored(response[one.id]) for one in self.questions if not is_blank(response.get(one.id))}
        return answer.model_dump(mode="json") | told


def _example(spec: Spec, words: StudyWording) -> Step:
    """A form to try out, with placeholders for texts. Nothing in it is stored."""
    kind, view = kind_of(spec), dict(words.example)
    if not words.example_is_solved:
        view |= kind.view(spec, [view.pop("card", "")] * spec.texts_per_item)
        view["questions"] = [one.for_browser() for one in kind.item_questions(spec, words.item)]
    return Step("example", "example", view)


def consent_text(spec: Spec, words: StudyWording) -> str:
    """What a kind must tell people follows the researcher's own text too."""
    return "\n\n".join(filter(None, (spec.consent or words.consent, words.screen.get("consent_notice"))))


def all_questions(spec: Spec, words: StudyWording) -> list[Question]:
    """Those that each person is asked once."""
    return [*spec.before, *chain(*kind_of(spec).added_questions(spec, words).values()), *spec.after]


def opening_steps(spec: Spec, words: StudyWording) -> list[Step]:
    """What comes before a place is taken. The place depends on expertise, and a look at the study takes none."""
    consent = Step("consent", "consent", {"text": consent_text(spec, words)}, answer=Consent)
    questionnaire = [Step("before", "questions", {}, spec.before)] if spec.before else []
    return [consent, *questionnaire, _example(spec, words)]


def task_id(index: int) -> str:
    return f"item-{index + 1}"


def task_index(step_id: str) -> int:
    return int(step_id.removeprefix("item-")) - 1


def place_steps(
    spec: Spec, words: StudyWording, condition: Condition, tasks: Sequence[Task], items: Mapping[int, Item]
) -> list[Step]:
    """A task whose item is not given has a step with an empty view."""
    kind, reach = kind_of(spec), spec.context_in(condition)
    questions, steps = kind.item_questions(spec, words.item), []
    added, ends = kind.added_questions(spec, words), {task.get("treatment"): task for task in tasks}
    for index, task in enumerate(tasks):
        item, practice, view = items.get(task["item"]), index < condition.practice, {}
        if item is not None:
            view = {
                "n": index + 1 if practice else index + 1 - condition.practice,
                "total": condition.practice if practice else len(tasks) - condition.practice,
                "source": item["source"],
                "before": item["before"][max(0, len(item["before"]) - reach) :],
                "after": item["after"][:reach],
                **kind.task_view(spec, item, task),
            }
            if "page" in task:
                view |= {"page": task["page"], "n": task["page"], "total": tasks[-1]["page"]}
        steps.append(Step(task_id(index), "practice" if practice else "item", view, questions, kind.answer, task))
        if task is ends[task.get("treatment")] and (name := f"after-{task.get('treatment')}") in added:
            steps.append(Step(name, "questions", {"title": words.screen["after_part"]}, added.pop(name), is_gate=True))
    steps += [Step(name, "questions", {"title": words.screen["after"]}, asked) for name, asked in added.items()]
    return [*steps, *([Step("after", "questions", {}, spec.after)] if spec.after else [])]


def revealed(steps: Sequence[Step], answered: Container[str]) -> Sequence[Step]:
    gate = next((at for at, step in enumerate(steps) if step.is_gate and step.id not in answered), len(steps))
    return steps[: gate + 1]


def shown_texts(item: Item, task: Task) -> list[str]:
    return [item["texts"][position] for position in task["order"]]
