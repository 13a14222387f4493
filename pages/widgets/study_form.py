"""The widgets that describe a study. They give the same settings as its TOML file."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.studies.questions import Question
from engine.studies.spec import MAX_PARTICIPANTS, PRESETS, Spec, parse_spec
from engine.studies.wording import LANGUAGES, wording
from workflows import corpora

Settings = dict[str, Any]

_ENTRIES_AT_ONCE = 10_000

_PRESETS = {
    "identify": ("Which one is human?", "Two translations; groups of 3; 12 entries of one's own and 5 shared."),
    "best-worst": ("Which is best, and which worst?", "Four translations a set; the same 5 sets for everyone."),
    "training": (
        "Can people learn to tell?",
        "One arm practises with feedback and highlighted words; the other does not.",
    ),
}
_ACCESS = {"open": "One open link", "personal": "Personal links only", "prolific": "Prolific"}
_QUESTION_COLUMNS = {
    "id": st.column_config.TextColumn("Id", help="The column's name in exports.", required=True),
    "type": st.column_config.SelectboxColumn(
        "Type", options=["single", "multiple", "scale", "number", "text"], required=True
    ),
    "text": st.column_config.TextColumn("Question", required=True),
    "required": st.column_config.CheckboxColumn("Required", default=True),
    "options": st.column_config.TextColumn("Options", help="Separated by |"),
    "expert_options": st.column_config.TextColumn("Expert if", help="The options that make an expert, separated by |"),
    "min": st.column_config.NumberColumn("Min", step=1),
    "max": st.column_config.NumberColumn("Max", step=1),
    "min_label": st.column_config.TextColumn("Min label"),
    "max_label": st.column_config.TextColumn("Max label"),
    "expert_from": st.column_config.NumberColumn("Expert from", help="A number at least this makes an expert."),
}


def _filled(frame: pd.DataFrame) -> list[Settings]:
    return [
        {str(name): value for name, value in row.items() if not pd.isna(value) and value != ""}
        for row in frame.to_dict("records")
    ]


def _identify(start: Spec, systems: list[corpora.System], key: str) -> Settings:
    names = [system.name for system in sorted(systems, key=lambda system: not system.human)]
    human = st.selectbox("Human translation", names, key=f"human {key}")
    machines = [system.name for system in systems if not system.human and system.name != human]
    chosen = st.multiselect(
        "Machine systems", [name for name in names if name != human], machines[:3], key=f"machines {key} {human}"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        people = st.number_input(
            "Participants", 1, MAX_PARTICIPANTS, start.participants, key=f"people {key}", width=150
        )
        sizes = {
            "group_size": st.number_input("Group size", 1, 20, start.identify.group_size, width=150),
            "own_entries": st.number_input("Own entries", 0, 500, start.identify.own_entries, width=150),
            "shared_entries": st.number_input("Shared entries", 0, 500, start.identify.shared_entries, width=150),
            "reuse_entries": st.checkbox(
                "Groups may reuse entries", help="For a small corpus. Nobody sees a source twice either way."
            ),
        }
    return {"systems": chosen, "participants": people, "identify": {"human": human, **sizes}}


def _best_worst(start: Spec, systems: list[corpora.System], key: str) -> Settings:
    names = [system.name for system in systems]
    chosen = st.multiselect("Translations to compare", names, names[:4], key=f"compared {key}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        people = st.number_input(
            "Participants", 1, MAX_PARTICIPANTS, start.participants, key=f"people {key}", width=150
        )
        sizes = {
            "sets": st.number_input("Sets", 1, 5000, start.best_worst.sets, width=150),
            "sets_per_participant": st.number_input("Sets per person", 1, 500, None, placeholder="All", width=150),
            "set_size": st.number_input(
                "Translations per set", 3, 6, max(3, min(4, len(names))), key=f"size {key}", width=150
            ),
            "order": st.selectbox(
                "Order",
                ["fixed", "balanced"],
                format_func={"fixed": "One for all, as in the paper", "balanced": "Balanced across people"}.__getitem__,
                width=250,
            ),
            "ask_difficulty": st.checkbox("Ask how hard each set was"),
        }
    return {"systems": chosen, "participants": people, "best_worst": sizes}


def _entries(corpus: corpora.Corpus) -> Settings:
    domains, parts = corpora.labels(corpus)
    with st.container(horizontal=True):
        filters = {
            "min_words": st.number_input("Fewest words in the source", 1, width=200),
            "max_words": st.number_input("Most words in the source", 1, value=None, placeholder="No limit", width=200),
            "domains": st.multiselect("Domains", domains, placeholder="All", width=260) if domains else [],
            "parts": st.multiselect("Parts", parts, placeholder="All", width=260) if parts else [],
        }
        if corpus.size > _ENTRIES_AT_ONCE:
            hint = "The study draws from the first so many. Checking more takes longer."
            filters["first_entries"] = st.number_input(
                "Entries", 1, corpus.size, _ENTRIES_AT_ONCE, width=200, help=hint
            )
    with st.container(horizontal=True):
        context = st.number_input(
            "Source sentences of context", 0, 3, help="On each side, within the document.", width=200
        )
        checks = st.number_input(
            "Attention checks", 0, 10, help="Extra items in which one text has its words scrambled.", width=200
        )
    uniform = st.toggle(
        "Show all translations in one typography",
        True,
        help="Quotation marks, dashes, spacing and HTML entities often give the human away.",
    )
    return {"filters": filters, "context": context, "attention_checks": checks, "uniform_typography": uniform}


def _recruiting(kind: str) -> Settings:
    with st.container(horizontal=True):
        settings: Settings = {
            "language": st.selectbox(
                "Language of the survey", list(LANGUAGES), format_func=LANGUAGES.__getitem__, width=200
            ),
            "access": st.selectbox("Who can take part", list(_ACCESS), format_func=_ACCESS.__getitem__, width=200),
            "completion_code": st.text_input("Completion code", width=200),
            "abandon_after_minutes": st.number_input("Free an idle place after (min)", 1, value=60, width=200),
        }
    usual = wording(settings["language"])[kind]
    return settings | {
        "title": st.text_input("Title that participants see", usual["title"]),
        "consent": st.text_area("Consent text", usual["consent"], height=170),
    }


def _questions(label: str, usual: list[Question], key: str) -> list[Settings]:
    st.markdown(f"**{label}**")
    lists = ("options", "expert_options")
    rows = [question.model_dump() | {name: " | ".join(getattr(question, name)) for name in lists} for question in usual]
    frame = pd.DataFrame(rows, columns=list(_QUESTION_COLUMNS)).astype(
        {
            "id": "str",
            "type": "str",
            "text": "str",
            "required": bool,
            "options": "str",
            "expert_options": "str",
            "min": "Int64",
            "max": "Int64",
            "min_label": "str",
            "max_label": "str",
            "expert_from": "Float64",
        }
    )
    edited = _filled(
        st.data_editor(
            frame,
            column_config=_QUESTION_COLUMNS,
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            key=f"{label} {key}",
        )
    )
    return [
        row | {name: [option for option in row[name].split("|") if option.strip()] for name in lists if name in row}
        for row in edited
    ]


def _conditions(start: Spec, key: str) -> list[Settings]:
    st.caption("Participants are randomised to these. Practice items come with feedback, and never appear in the test.")
    frame = pd.DataFrame([condition.model_dump() for condition in start.conditions]).astype({"context": "Int64"})
    columns = {
        "name": st.column_config.TextColumn("Name", required=True),
        "practice": st.column_config.NumberColumn("Practice items", min_value=0, max_value=50, step=1, default=0),
        "highlight": st.column_config.CheckboxColumn("Highlight surprising words", default=False),
        "context": st.column_config.NumberColumn("Context, if it differs", min_value=0, max_value=3, step=1),
    }
    return _filled(
        st.data_editor(
            frame, column_config=columns, num_rows="dynamic", hide_index=True, placeholder="", key=f"conditions {key}"
        )
    )


def study_form(corpus: corpora.Corpus) -> Settings:
    preset = st.radio(
        "Question",
        list(_PRESETS),
        format_func=lambda name: _PRESETS[name][0],
        captions=[caption for _, caption in _PRESETS.values()],
    )
    key, systems = f"{corpus.id} {preset}", corpora.systems(corpus.id)
    settings: Settings = PRESETS[preset] | {"corpus": corpus.name, "name": f"{corpus.name[:80]} {preset}"}
    start = parse_spec(settings)
    settings["name"] = st.text_input("Name", start.name, help="Only you see it.", key=f"name {key}")
    settings |= (_identify if start.kind == "identify" else _best_worst)(start, systems, key)
    with st.expander("Entries and how they are shown", icon=":material/filter_alt:"):
        settings |= _entries(corpus)
    with st.expander("Recruiting, language and consent", icon=":material/campaign:"):
        settings |= _recruiting(start.kind)
    with st.expander("Questionnaires", icon=":material/quiz:"):
        usual = parse_spec({"name": "usual", "corpus": "", "kind": start.kind, "language": settings["language"]})
        settings["before"] = _questions("Before the items", usual.before, f"{start.kind} {usual.language}")
        settings["after"] = _questions("After the items", usual.after, f"{start.kind} {usual.language}")
    with st.expander("Conditions", icon=":material/call_split:"):
        settings["conditions"] = _conditions(start, preset)
    return settings
