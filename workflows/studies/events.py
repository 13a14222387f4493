"""What a kind's view logs while someone works on an item, such as keys and clicks."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pydantic import ValidationError

from translab.db import events, step_measures, studies
from translab.db.participants import Participant
from translab.db.studies import Study
from translab.studies.kinds import kind_of
from translab.studies.steps import Step, task_index
from translab.workflows.studies.frozen import spec_of
from translab.workflows.studies.summaries import SUMMARY
from translab.workflows.studies.visits import Event

if TYPE_CHECKING:
    import pandas as pd

MOST_CHARACTERS_PER_STEP = 2_000_000
_CHARACTERS_PER_ROW = 50  # so that empty events count too


def store(study: Study, person: Participant, steps: Mapping[str, Step], sent: Sequence[Event]) -> None:
    """Each once, however often it is sent. What cannot be stored is logged, as sending it again would not help."""
    if not sent:
        return
    model, refused, fitting = kind_of(spec_of(study)).event, Counter[str](), []
    used = {step: events.size(person.id, step, _CHARACTERS_PER_ROW) for step in {event.step for event in sent}}
    for event in sent:
        step = steps.get(event.step)
        if model is None or step is None or step.task is None:
            refused["the step logs none"] += 1
        elif not study.was_running(event.age / 1000):
            refused["the study had closed"] += 1
        else:
            try:
                content = model.model_validate(event.content, context=step.view).model_dump_json(exclude_none=True)
            except ValidationError as error:
                refused[f"they do not fit the kind's model ({error.errors()[0]['type']})"] += 1
                continue
            used[step.id] += len(content) + _CHARACTERS_PER_ROW
            if used[step.id] > MOST_CHARACTERS_PER_STEP:
                refused[f"the step's log is past {MOST_CHARACTERS_PER_STEP:,} characters"] += 1
            else:
                fitting.append(
                    events.StoredEvent(person.id, step.id, event.stream, event.sequence, event.time, content)
                )
    events.add(fitting)
    if step_measures.mark_stale(person.id, used, SUMMARY):
        studies.touch(study.id)
    for reason, count in refused.items():
        logging.getLogger("translab").warning("%d events of P%d were not stored: %s.", count, person.id, reason)


def of_study(study: Study) -> pd.DataFrame:
    """A row for each event, with a column for each field of the kind's model."""
    import pandas as pd

    model = kind_of(spec_of(study)).event
    fields = list(model.model_fields) if model else []
    names = ["participant", "step", "stream", "sequence", "time", *fields]
    frame = pd.DataFrame(dict(zip(names, events.of_study(study.id, fields), strict=True)), dtype=object)
    positions = {step: task_index(step) + 1 for step in frame["step"].unique()}
    return frame.assign(step=frame["step"].map(positions)).rename(columns={"step": "position"})
