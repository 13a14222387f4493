"""The browser components: ES modules with no build step. Each is a folder with a `main.js` and a `style.css`."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st

from translab.pages.routes import modules


@cache
def _loader() -> Callable[..., object]:
    return st.components.v2.component("loader", js=modules.loader(), isolate_styles=False)


def mount(name: str, key: str, settings: Mapping[str, object]) -> None:
    data = modules.survey(settings) if name == "survey" else modules.component(name, settings)
    _loader()(key=key, data=data, on_told_change=lambda: None)


def told(key: str) -> Any:
    """What the component has last passed to its element's `translabTell`, on this visit to the page."""
    return (st.session_state.get(key) or {}).get("told")
