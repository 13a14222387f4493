"""The widgets that describe a study. They give the same settings as its TOML file."""

import re
from functools import reduce
from typing import Any

import streamlit as st

from translab.engine import InputError
from translab.pages.widgets.forms import Form
from translab.pages.widgets.pickers import pick_translator
from translab.pages.widgets.study_tables import condition_table, conditions_from, question_table, questions_from
from translab.pages.widgets.text import say
from translab.studies import wording
from translab.studies.kind import Translations
from translab.studies.kinds import all_kinds, all_presets, kind_of
from translab.studies.settings import Settings, Shown
from translab.studies.spec import Spec
from translab.studies.study_files import parse_spec
from translab.workflows import corpora, studies

Entered = dict[str, Any]  # as in a study file

_ENTRIES_AT_ONCE = 10_000
_ACCESS = {"open": "One open link", "personal": "Personal links only", "prolific": "Prolific"}
_SIDES = {"before": "Before the items", "after": "After the items"}
_LABELS = {
    "name": "Name",
    "title": "Title that participants see",
    "consent": "Consent text",
    "completion_code": "Completion code",
    "min_words": "Fewest words in the source",
    "max_words": "Most words in the source",
}


def in_form_words(problem: str) -> str:
    """Messages name settings as a study file does."""
    sections = [kind.spec.model_fields[kind.section].default for kind in all_kinds().values()]
    labels = _LABELS | {name: shown.label for section in sections for name, shown in section.on_form().items()}
    setting = r"(?<=[:;] )\w+(?=: )|\b[a-z]+(?:_[a-z]+)+\b"
    return re.sub(setting, lambda name: f"“{labels[name[0]]}”" if name[0] in labels else name[0], problem)


def _number(form: Form, label: str, start: Settings, name: str, **options: Any) -> Any:
    default = getattr(start, name)
    return form.number(label, default and int(default), *start.limits(name), **options)


def _field(form: Form, start: Settings, name: str, shown: Shown) -> Any:
    default = getattr(start, name)
    if shown.choices and isinstance(default, list):
        return form(st.multiselect, shown.label, default, options=list(shown.choices), format_func=shown.choices.get)
    if shown.choices:
        options = list(shown.choices)
        return form(
            st.selectbox,
            shown.label,
            default,
            options=options,
            format_func=shown.choices.get,
            help=shown.help,
            width=250,
        )
    if isinstance(default, bool):
        return form(st.checkbox, shown.label, default, help=shown.help)
    if isinstance(default, str):
        return form(st.text_input, shown.label, default, help=shown.help, placeholder=shown.placeholder, width=250)
    return _number(form, shown.label, start, name, help=shown.help, placeholder=shown.placeholder, width=150)


def _design(form: Form, start: Spec, corpus: corpora.Corpus) -> Entered:
    """The systems, the number of participants and the kind's own settings."""
    kind, offered = kind_of(start), studies.translations(corpus)
    section: Settings = getattr(start, kind.section)
    own = section.model_dump()
    for name, shown in section.on_form().items():
        if shown.is_translation:
            names = [*offered.humans, *offered.machines]
            first = names[:1]
            own[name] = (
                form(st.multiselect, shown.label, first, corpus.id, options=names, placeholder="The first") or first
            )
            offered = reduce(Translations.without, own[name], offered)
    suggested = kind.suggest(offered)
    first_systems, section = suggested.pop("systems"), section.model_copy(update=suggested)
    wide = {
        name: shown
        for name, shown in section.on_form().items()
        if (isinstance(own[name], list) and shown.choices) or shown.is_model
    }
    for name, shown in wide.items():
        languages = corpus.source_lang, corpus.target_lang
        own[name] = (
            pick_translator(*languages, f"study {corpus.id}") if shown.is_model else _field(form, section, name, shown)
        )
    options, systems = offered.names if kind.needs_systems else offered.machines, []
    if options or kind.needs_systems:
        systems = form(st.multiselect, kind.systems_label, first_systems, corpus.id, options=options)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        people = _number(form, "Participants", start, "participants", width=150)
        for name, shown in section.on_form().items():
            if not shown.is_translation and name not in wide:
                own[name] = _field(form, section, name, shown)
    return {"systems": systems, "participants": people, kind.section: own}


def _entries(form: Form, start: Spec, corpus: corpora.Corpus) -> Entered:
    with st.container(horizontal=True):
        filters = {
            "min_words": _number(form, _LABELS["min_words"], start.filters, "min_words", width=200),
            "max_words": _number(
                form, _LABELS["max_words"], start.filters, "max_words", width=200, placeholder="No limit"
            ),
        }
        for name, labels in zip(("domains", "parts"), corpora.labels(corpus), strict=True):
            if labels:
                filters[name] = form(
                    st.multiselect, name.capitalize(), [], corpus.id, options=labels, placeholder="All", width=260
                )
        if corpus.size > _ENTRIES_AT_ONCE:
            hint = "The study draws from the first so many. Checking more takes longer."
            filters["first_entries"] = form.number(
                "Entries", _ENTRIES_AT_ONCE, 1, corpus.size, width=200, scope=corpus.id, help=hint
            )
    with st.container(horizontal=True):
        hint = "On each side, within the document."
        context = _number(form, "Source sentences of context", start, "context", width=200, help=hint)
        hint = "Extra items in which one text has its words scrambled."
        checks = 0
        if start.has_attention_checks:
            checks = _number(form, "Attention checks", start, "attention_checks", width=200, help=hint)
    hint = "Quotation marks, dashes, spacing and HTML entities often give the human away."
    uniform = form(st.toggle, "Show all translations in one typography", start.uniform_typography, help=hint)
    return {"filters": filters, "context": context, "attention_checks": checks, "uniform_typography": uniform}


def _recruiting(form: Form, start: Spec) -> Entered:
    def choice(label: str, names: dict[str, str]) -> Any:
        return form(st.selectbox, label, next(iter(names)), options=list(names), format_func=names.get, width=200)

    folder = kind_of(start).folder
    with st.container(horizontal=True):
        settings: Entered = {
            "language": choice("Language of the survey", wording.languages(folder)),
            "access": choice("Who can take part", _ACCESS),
            "completion_code": form(st.text_input, _LABELS["completion_code"], "", width=200),
            "abandon_after_minutes": _number(
                form, "Free an idle place after (min)", start, "abandon_after_minutes", width=200
            ),
        }
    usual = wording.today(folder, settings["language"])
    settings["title"] = form(st.text_input, _LABELS["title"], usual.title)
    settings["consent"] = form(st.text_area, _LABELS["consent"], usual.consent, height=170)
    if notice := usual.screen.get("consent_notice"):
        say(f"This always follows it: {notice}", "note")
    st.caption("Texts and questions that you have changed stay as they are when you choose another language.")
    return settings


def study_form(form: Form, corpus: corpora.Corpus) -> Spec:
    presets = all_presets()
    preset = form(
        st.radio,
        "Question",
        next(iter(presets)),
        options=list(presets),
        format_func=lambda name: presets[name].question,
        captions=[one.summary for one in presets.values()],
    )
    settings: Entered = {**presets[preset].settings, "corpus": corpus.name, "name": f"{corpus.name[:80]} {preset}"}
    start = parse_spec(settings)
    settings["name"] = form(st.text_input, _LABELS["name"], start.name, help="Only you see it.")
    settings |= _design(form, start, corpus)
    with st.expander("Entries and how they are shown", icon=":material/filter_alt:"):
        settings |= _entries(form, start, corpus)
    with st.expander("Recruiting, language and consent", icon=":material/campaign:"):
        settings |= _recruiting(form, start)
    with st.expander("Questionnaires", icon=":material/quiz:"):
        usual = parse_spec({"name": "usual", "corpus": "", "kind": start.kind, "language": settings["language"]})
        asked = {side: question_table(form, label, getattr(usual, side)) for side, label in _SIDES.items()}
    with st.expander("Conditions", icon=":material/call_split:"):
        conditions = condition_table(form, preset, start.conditions)
    # Read only now, so that a mistake in one table does not take the rest of the form off the page.
    settings |= {side: questions_from(rows, _SIDES[side]) for side, rows in asked.items()}
    settings["conditions"] = conditions_from(conditions)
    if not settings["systems"] and kind_of(start).needs_systems:
        raise InputError("Choose the translations to show.")
    return parse_spec(settings)
