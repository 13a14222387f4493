"""Putting the editor, or its replay of a simulation, on a page."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import streamlit as st

from translab.corpus.glossaries import LONGEST_TERM, MOST_TERMS
from translab.engine.imt.effort import MEMORY_SENTENCES
from translab.engine.languages import named_languages, standard_tag, text_attributes
from translab.engine.models.catalogue import recommend
from translab.engine.words import browser_word
from translab.pages.components import mount, told
from translab.records import StoredPrompt
from translab.studies import wording
from translab.workflows import corpora
from translab.workflows.editor import errands, example, messages
from translab.workflows.models import servers

STRINGS = wording.strings(wording.SHARED, "en")["editor"]


class Opened(NamedTuple):
    """The text at hand, which only the browser knows."""

    source_lang: str = "en"
    target_lang: str = "de"
    corpus: str | None = None  # that its sources came from


def opened() -> Opened:
    if said := told("editor"):
        st.session_state["opened text"] = Opened(standard_tag(said[0]), standard_tag(said[1]), said[2])
    return st.session_state.get("opened text", Opened())


def limits(is_guest: bool) -> dict[str, int]:
    return {
        "text": messages.LONGEST_TEXT,
        "sentence": messages.LONGEST_SENTENCE,
        "message": messages.MAX_MESSAGE_CHARACTERS * (1 if is_guest else 10),
        "remembered": MEMORY_SENTENCES,
        "terms": MOST_TERMS,
        "term": LONGEST_TERM,
    }


def editor(
    text: Opened,
    model: str | None,
    beams: int = 1,
    *,
    precision: str | None = None,
    offered: Sequence[corpora.Corpus] = (),
    memory: corpora.Corpus | None = None,
    prompt: StoredPrompt | None = None,
    guest_key: str | None = None,
    longest: int = messages.LONGEST_SENTENCE,
) -> None:
    """Without a model, texts can still be read, typed and exported. `offered` are the corpora to take a text from."""
    languages = {"source_lang": text.source_lang, "target_lang": text.target_lang}
    has_example = text.source_lang.split("-")[0] == "en" and longest >= example.LONGEST
    sizes = {known.model: round(1000 * (known.gigabytes or 0)) for known in recommend(*languages.values())}
    is_served = bool(model and servers.is_served(model))
    settings: dict[str, Any] = {
        "opened": text,
        "choice": model and {"model": model, **languages, "beams": 1 if is_served else beams, "precision": precision},
        "served": is_served,
        "prompt": prompt,
        "megabytes": sizes.get(model or ""),
        "example": example.SENTENCES * has_example,
        "watched": [example.SENTENCES[0], example.WANTED.get(text.target_lang, "")] if has_example else ["", ""],
        "word": browser_word(),
        "strings": STRINGS,
        "languages": named_languages(),
        "corpora": [[one.name, one.source_lang, one.target_lang, one.size] for one in offered],
        "memory": memory and {"corpus": memory.name, "latest": errands.memory_of(memory)[1][-MEMORY_SENTENCES:]},
        "limits": limits(guest_key is not None),
        "guest_key": guest_key,
    }
    mount("editor", "editor", settings | text_attributes(*languages.values()))


def replay(
    reference: str, runs: Mapping[str, Sequence[Mapping[str, object]]], source_lang: str, target_lang: str
) -> None:
    shown = {"reference": reference, "runs": list(runs.items())}
    mount("editor", "replay", {"replay": shown, "word": browser_word()} | text_attributes(source_lang, target_lang))
