"""Taking out what could identify a participant, or let someone into the study."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from translab.studies.data import Data
from translab.studies.spec import Spec

Scrub = Callable[[str], str]

WITHHELD = "[withheld]"
_IDENTIFYING = ("stored_at", "consented_at", "seen_at", "link", "prolific")
_PROLIFIC_ID = r"(?<![0-9a-f])[0-9a-f]{24}(?![0-9a-f])"
_STUDY_LINK = r"(?:https?://)\S*(?:[?&](?:study|p|cc)=|/signin)\S*"


def scrubber(secrets: Iterable[str]) -> Scrub:
    """People paste their id or their link into any box, and a consent text may hold the completion code."""
    known = [rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])" for secret in set(filter(None, secrets))]
    pattern = re.compile("|".join([_STUDY_LINK, _PROLIFIC_ID, *known]), re.IGNORECASE)
    return lambda text: pattern.sub(WITHHELD, text)


def public_spec(spec: Spec, scrub: Scrub) -> Spec:
    before, after = (
        [question.model_copy(update={"text": scrub(question.text)}) for question in asked]
        for asked in (spec.before, spec.after)
    )
    texts = {"title": scrub(spec.title), "consent": scrub(spec.consent), "before": before, "after": after}
    return spec.model_copy(update=texts | {"completion_code": spec.completion_code and WITHHELD})


def anonymous(data: Data, spec: Spec, scrub: Scrub, free_text: bool) -> Data:
    """Those who judged something, numbered afresh. The `people` keep their index."""
    data, written = data.with_judgments(data.judgments), list(data.kind.analysis().free_text)
    numbers = {name: f"P{number}" for number, name in enumerate(data.people["participant"], 1)}
    people, judgments = (
        frame.drop(columns=list(_IDENTIFYING), errors="ignore").assign(participant=frame["participant"].map(numbers))
        for frame in (data.people, data.judgments)
    )
    scrubbed = {one.id: one for one in (*spec.before, *spec.after)}
    questions = [scrubbed.get(one.id, one) for one in data.questions if free_text or one.type != "text"]

    def public(answers: dict[str, Any]) -> dict[str, Any]:
        told = ((one, answers[one.id]) for one in questions if one.id in answers)
        return {one.id: scrub(answer) if one.type == "text" else answer for one, answer in told}

    people["answers"] = people["answers"].map(public)
    if free_text:
        people["excluded_because"] = people["excluded_because"].map(scrub)
        judgments[written] = judgments[written].map(scrub)
    else:
        people, judgments[written] = people.drop(columns="excluded_because"), ""
    lacking = [*data.lacking, *(() if free_text else written)]
    return replace(data, people=people, judgments=judgments, questions=questions, lacking=lacking)
