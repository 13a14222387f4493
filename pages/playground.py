"""Translate together with a model, and let guests do so."""

from datetime import datetime

import streamlit as st

from translab.engine.imt.constraints import MAX_BEAMS
from translab.engine.languages import english_name, find_code
from translab.engine.models.catalogue import DEFAULT_MODEL
from translab.engine.models.downloads import on_disk
from translab.pages.widgets import frame
from translab.pages.widgets.actions import action
from translab.pages.widgets.confirm import Loss, confirm
from translab.pages.widgets.editor import Opened, editor, opened
from translab.pages.widgets.forms import Form
from translab.pages.widgets.pickers import first_local, say_where
from translab.pages.widgets.prompt_form import own_prompt
from translab.pages.widgets.text import say
from translab.workflows import corpora
from translab.workflows.editor import errands, example, guests
from translab.workflows.models import servers
from translab.workflows.models.names import locate
from translab.workflows.models.recommendations import recommend


def revoking(link: guests.Link) -> None:
    name = f"the link{link.terms.label and f' for {link.terms.label}'}"

    def work() -> str:
        guests.revoke(link.id)
        return f"Revoked {name}. It no longer works."

    loss = Loss(name, spared="Guests keep their texts, and can still export them.")
    confirm("Revoke", "Revoke the link", f"revoke {link.id}", lambda: loss, work)


def sharing(models: list[str], model: str, source_lang: str, target_lang: str) -> None:
    st.caption(
        "A guest link opens this editor for this language pair, with the usual prompt, and nothing else. "
        "Guests' text is saved only in their browsers."
    )
    form, made = Form("guests"), st.session_state.setdefault("guest links", [])

    def invite() -> str:
        made.append(
            guests.invite(guests.Terms(allowed, source_lang, target_lang, label, characters, per_minute, people), days)
        )
        return "Made a guest link."

    options = list(dict.fromkeys([model, *models]))
    allowed = form(st.multiselect, "Models for guests", [model], target_lang, options=options, accept_new_options=True)
    for name in allowed:
        if host := servers.host(name):
            say(f"With {name}, guests' texts are sent to {host}, at your cost.", "caution")
    with st.container(horizontal=True):
        label = form(st.text_input, "Who it is for", "", max_chars=100, width=200)
        characters = form.number("Characters a sentence", guests.Terms.characters, example.LONGEST, 5000, width=170)
        hint = "For each person. One typist makes about 200."
        per_minute = form.number("Requests a minute", guests.Terms.per_minute, 1, 100_000, width=170, help=hint)
        people = form.number("People at once", guests.Terms.people, 1, 1000, width=140)
        days = form.number("Days", 7, 1, 365, width=120)
    action("Make a guest link", "invite", invite, icon=":material/link:")
    if working := [address for address in made if guests.find(address.rpartition("=")[2])]:
        st.code("\n".join(working), language=None)
        say("Copy it now: it is not stored, and cannot be shown again once you close this tab.", "note")
    for link in guests.links():
        with st.container(horizontal=True, vertical_alignment="center"):
            terms, until = link.terms, datetime.fromtimestamp(link.expires_at)
            say(
                f"{terms.label or f'Link {link.id}'}: {', '.join(terms.models)}, "
                f"{english_name(terms.source_lang)} to {english_name(terms.target_lang)}, until {until:%d %B %Y}"
            )
            revoking(link)


def may_load(model: str) -> bool:
    """Nothing is downloaded unasked."""
    agreed = st.session_state.setdefault("downloads", set())
    if model in agreed or servers.is_served(model) or on_disk(locate(model)):
        return True
    say(f"{model} is not on this computer yet. It is downloaded once, from Hugging Face.", "info")
    st.button("Download the model", type="primary", icon=":material/download:", on_click=agreed.add, args=(model,))
    return False


def pick_memory(form: Form, text: Opened, scope: object) -> corpora.Corpus | None:
    """A corpus is not the memory of its own sources, which would give every translation away."""
    fitting = {
        one.name: one
        for one in corpora.all_corpora()
        if find_code(text.source_lang, [one.source_lang]) and find_code(text.target_lang, [one.target_lang])
        if one.name != text.corpus and corpora.names(one)[0]
    }
    hint = f"Matches come from your accepted sentences, and from this corpus's last {errands.MEMORY_ENTRIES:,} entries."
    name = form(
        st.selectbox,
        "Translation memory",
        None,
        scope,
        options=list(fitting),
        index=None,
        placeholder="None",
        help=hint,
        width=240,
    )
    return fitting.get(name)


frame.researcher_page("Playground")
text, form = opened(), Form("playground")
languages = text.source_lang, text.target_lang
scope = [tag.split("-")[0] for tag in languages]  # so that de-DE keeps what was chosen for de
recommended = recommend(*languages, "continue")
models = [known.model for known in recommended]
with st.expander("Model and translation memory", icon=":material/tune:"):
    with st.container(horizontal=True):
        usual = DEFAULT_MODEL if DEFAULT_MODEL in models else first_local(recommended)
        hint = "Choose one, or type any Hugging Face name or a folder on this computer."
        model = form(
            st.selectbox, "Model", usual, scope, options=models, accept_new_options=True, help=hint, width=300
        ).strip()
        beams = form.number(
            "Beam width", 1, 1, MAX_BEAMS, help="1 is the fastest.", disabled=servers.is_served(model), width=130
        )
        memory = pick_memory(form, text, scope)
    hint = "Half the size (int8), on the processor. A large model answers sooner, in somewhat other words."
    is_int8 = form(st.checkbox, "Load a lighter copy of the model", False, help=hint, disabled=servers.is_served(model))
    available = corpora.all_corpora()
    prompt = own_prompt("editing", model, languages, next((one for one in available if one.name == text.corpus), None))
is_ready = False
with st.container(), frame.errors_as_messages():
    say_where(model)
    if prompt is None:
        say("The prompt has a fault. Mend it under “Model and translation memory”.", "caution")
    is_ready = prompt is not None and may_load(model)
editor(
    text,
    model if is_ready else None,
    beams,
    precision="int8" if is_int8 else None,
    offered=available,
    memory=memory,
    prompt=(prompt or {}).get("prompt"),
)
with st.expander("Share with guests", icon=":material/share:"):
    sharing(models, model, *languages)
