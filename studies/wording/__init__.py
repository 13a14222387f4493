"""Everything a participant reads that the researcher did not write.

This folder holds what all kinds share, and a kind's folder adds its own: `questions.toml` defines each question once,
and `strings/` has a file of texts for each language, named by its tag.
"""

import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

from translab.studies.questions import Question

SHARED = Path(__file__).parent
_FROZEN_QUESTIONS: tuple[Literal["item", "added"], ...] = ("item", "added")


@cache
def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def strings(folder: Path, language: str) -> dict[str, Any]:
    return _read(folder / "strings" / f"{language}.toml")


@cache
def languages(folder: Path) -> dict[str, str]:
    """The name, by tag, of each language that has both the shared strings and this kind's. English comes first."""
    shared, own = ({path.stem for path in (one / "strings").glob("*.toml")} for one in (SHARED, folder))
    return {tag: strings(SHARED, tag)["name"] for tag in sorted(shared & own, key=lambda tag: (tag != "en", tag))}


def _merged(shared: dict[str, Any], own: dict[str, Any], table: str) -> dict[str, Any]:
    return shared.get(table, {}) | own.get(table, {})


def questions(folder: Path, language: str, where: Literal["before", "item", "added", "after"]) -> list[Question]:
    own = _read(folder / "questions.toml")
    definitions = _merged(_read(SHARED / "questions.toml"), own, "questions")
    texts = _merged(strings(SHARED, language), strings(folder, language), "questions")

    def worded(name: str) -> Question:
        definition, labels = definitions[name], texts[name].get("options", {})
        options = {key: [labels[one] for one in definition.get(key, ())] for key in ("options", "expert_options")}
        return Question(id=name, **definition | texts[name] | options, option_ids=definition.get("options", []))

    return list(map(worded, own.get(where, ())))


def with_option_ids(asked: Iterable[Question], folder: Path, language: str) -> list[Question]:
    """A study file or the form gives labels only. A question that still has the built-in labels gets their ids."""
    built_in = [*questions(folder, language, "before"), *questions(folder, language, "after")]
    ids = {(one.id, *one.options): one.option_ids for one in built_in}
    return [one.model_copy(update={"option_ids": ids.get((one.id, *one.options), [])}) for one in asked]


@dataclass(frozen=True)
class StudyWording:
    title: str
    consent: str
    prompt: str
    example: dict[str, Any]
    item: list[Question]  # asked about each item
    added: list[Question]  # from which its kind makes further steps
    screen: dict[str, str]

    @property
    def example_is_solved(self) -> bool:
        """Whether it shows real sentences with an answer, and so may teach what to look for."""
        return "chosen" in self.example


def _screen(folder: Path, language: str) -> dict[str, str]:
    """A kind whose strings have an `editor` table, even an empty one, also gets the editor's."""
    shared, own = strings(SHARED, language), strings(folder, language)
    return (_merged(shared, own, "editor") if "editor" in own else {}) | _merged(shared, own, "screen")


def freeze(folder: Path, language: str) -> str:
    """As JSON. The questionnaires are left out, as they are among a study's settings."""
    texts = {name: strings(folder, language)[name] for name in ("title", "consent", "prompt", "example")}
    asked = {
        where: [question.model_dump(exclude_defaults=True) for question in questions(folder, language, where)]
        for where in _FROZEN_QUESTIONS
    }
    return json.dumps(texts | asked | {"screen": _screen(folder, language)})


@lru_cache(maxsize=64)
def thaw(frozen: str, folder: Path, language: str) -> StudyWording:
    """Only messages that did not exist at the launch come from today's wording."""
    words = json.loads(frozen)
    asked = {where: [Question(**question) for question in words.get(where, [])] for where in _FROZEN_QUESTIONS}
    return StudyWording(**words | asked | {"screen": _screen(folder, language) | words["screen"]})


def today(folder: Path, language: str) -> StudyWording:
    return thaw(freeze(folder, language), folder, language)
