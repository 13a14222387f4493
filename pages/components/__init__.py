"""The two browser components: plain JavaScript, with no build step."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

_FOLDER = Path(__file__).parent


@cache
def _component(name: str) -> tuple[Any, str]:
    def read(*files: str) -> str:
        return "\n".join((_FOLDER / file).read_text(encoding="utf-8") for file in files)

    scripts = sorted(path.name for path in _FOLDER.glob(f"{name}*.js"))
    return st.components.v2.component(name, js=read("dom.js", *scripts), isolate_styles=False), read(
        "base.css", f"{name}.css"
    )


def mount(name: str, key: str, settings: dict[str, Any]) -> None:
    component, css = _component(name)
    component(key=key, data={"css": css, **settings})
