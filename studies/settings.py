"""What the models of a study's settings are built from. A form reads its labels and limits from them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from translab.engine import InputError

AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


@dataclass(frozen=True, eq=False)
class Shown:
    """Puts a kind's setting on the New study form."""

    label: str
    help: str | None = None
    placeholder: str | None = None  # what an empty field means
    choices: Mapping[str, str] | None = None  # each value's label; a list takes several
    is_translation: bool = False  # it names one of the corpus's, which is then not offered as a system
    is_model: bool = False


def plain_keys(values: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).lower().replace("-", "_"): value for key, value in values.items()}


class Settings(BaseModel):
    """A misspelled key is an error; another letter case is not."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, values: Any) -> Any:
        return plain_keys(values) if isinstance(values, Mapping) else values

    @classmethod
    def limits(cls, name: str) -> tuple[int | None, int | None]:
        """The least and the greatest whole number that a setting takes."""
        rules = cls.model_fields[name].metadata
        least = [rule.ge for rule in rules if hasattr(rule, "ge")]
        least += [math.floor(rule.gt) + 1 for rule in rules if hasattr(rule, "gt")]
        return next(iter(least), None), next((rule.le for rule in rules if hasattr(rule, "le")), None)

    @classmethod
    def on_form(cls) -> dict[str, Shown]:
        fields = cls.model_fields.items()
        return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, Shown)}


def wrong_settings(problem: str) -> InputError:
    return InputError(f"The study's settings are wrong: {problem}.")


def validated[Model: Settings](model: type[Model], settings: Mapping[str, Any]) -> Model:
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}".lstrip(": ") for one in error.errors()[:5]]
        text = "; ".join(problems).replace("Value error, ", "")
        text = text.replace("String should have at least 1 character", "it is empty")
        raise wrong_settings(text.replace("Extra inputs are not permitted", "no such setting")) from None
