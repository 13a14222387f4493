"""A participant's way to a study's model. They name a step, and the server fills in its source and the model."""

import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from translab.db.studies import Study
from translab.engine import InputError
from translab.studies.spec import ModelUse
from translab.workflows.editor.allowances import Allowance
from translab.workflows.editor.messages import ModelRequest, Sentence
from translab.workflows.models import servers
from translab.workflows.studies import survey
from translab.workflows.studies.frozen import items_of, spec_of
from translab.workflows.studies.visits import Identifier, Visit

_TABS, _PER_MINUTE = 4, 1200


class Question(BaseModel):
    id: int
    action: Literal["suggest", "alternatives"]
    step: Identifier
    prefix: Sentence = ""
    segments: list[Sentence] = Field([], max_length=200)
    complete: bool = False
    finish: bool = False
    reject: list[Annotated[str, Field(max_length=500)]] = Field([], max_length=50)
    memory: list[Sentence] = Field([], max_length=50)


def _request(study: Study, use: ModelUse, **asked: object) -> ModelRequest:
    revision = None if servers.is_served(use.model) else json.loads(study.model or "{}").get("revision")
    frozen = {"model": use.model, "beams": use.beams, "precision": use.precision, "revision": revision}
    languages = {"source_lang": study.source_lang, "target_lang": study.target_lang}
    return ModelRequest.model_validate(asked | frozen | languages)


def admission(visit: Visit) -> tuple[Allowance, ModelRequest] | None:
    """For someone at work in a mode that has the model: their allowance, and the request that loads it."""
    if (found := survey.open_steps(visit)) is None:
        return None
    study, person, steps = found
    use = spec_of(study).model_use
    if not use or not any(step.task and step.task.get("treatment") in use.protocols for step in steps):
        return None
    return Allowance((study.link_key, person.id), _TABS, _PER_MINUTE), _request(study, use, id=0, action="load")


def request_for(visit: Visit, question: Question) -> ModelRequest:
    study, _, steps = survey.open_steps(visit) or (None, None, [])
    task, use = (
        next((step.task for step in steps if step.id == question.step), None),
        study and spec_of(study).model_use,
    )
    protocol = use.protocols.get(task.get("treatment", "")) if use and task else None
    if not (study and use and task and protocol) or (question.segments and protocol.name != "segment"):
        raise InputError("The model is not available for this sentence.")
    source = items_of(study, [task["item"]])[task["item"]]["source"]
    assist = protocol.assist and not servers.is_served(use.model)
    return _request(study, use, **question.model_dump(exclude={"step"}), source=source, assist=assist, shade=False)
