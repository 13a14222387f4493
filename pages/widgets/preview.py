"""A survey as a participant sees it, played in the page. Nothing is stored."""

import hashlib
from collections.abc import Callable

import streamlit as st

from translab.pages.components import mount
from translab.studies.spec import Spec
from translab.workflows.studies.survey_setup import Setup


def preview(spec: Spec, settings_for: Callable[[str], Setup]) -> None:
    names = [condition.name for condition in spec.conditions]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        condition = st.selectbox("Condition", names, width=220) if len(names) > 1 else names[0]
        if st.button("Start again", icon=":material/replay:"):
            st.session_state["previews"] = st.session_state.get("previews", 0) + 1
    key = hashlib.sha1(f"{spec!r} {condition} {st.session_state.get('previews')}".encode()).hexdigest()
    with st.container(border=True):
        mount("survey", key, settings_for(condition))
