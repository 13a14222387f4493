"""The browser components: ES modules with no build step. Each is a folder with a `main.js` and a `style.css`."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st

from translab.pages.routes import modules

_HERE = "pages/components"


@cache
def _loader() -> Callable[..., object]:
    script = modules.release().files[f"{_HERE}/loader.js"]
    return st.components.v2.component("loader", js=script, isolate_styles=False)


def mount(name: str, key: str, settings: Mapping[str, object], extras: Sequence[str] = ()) -> None:
    """Calls the default export of the component's `main.js` with its element, `settings` and the extra modules.

    `extras` are paths in the repository. Style sheets among them join the component's own, as the setting `css`.
    """
    release = modules.release()
    paths = [f"{_HERE}/base.css", f"{_HERE}/{name}/style.css", f"{_HERE}/{name}/main.js", *extras]
    entries = [path for path in paths if path.endswith(".js")]
    css = "\n".join(release.files[path] for path in paths if path.endswith(".css"))
    code = {"version": release.version, "entries": entries, "files": release.needed_by(entries)}
    _loader()(key=key, data={"code": code, "settings": {"css": css, **settings}}, on_told_change=lambda: None)


def told(key: str) -> Any:
    """What the component has last passed to its element's `translabTell`, on this visit to the page."""
    return (st.session_state.get(key) or {}).get("told")
