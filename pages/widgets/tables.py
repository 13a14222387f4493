"""The one way that a table of results is drawn."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import streamlit as st

from translab.reports.parts import Table
from translab.reports.web import TABLE_STYLE, table_html

_SCRIPT = Path(__file__).parents[1] / "components" / "table.js"


@cache
def _component() -> Callable[..., object]:
    script, *styles = (path.read_text(encoding="utf-8") for path in (_SCRIPT, TABLE_STYLE, _SCRIPT.with_suffix(".css")))
    return st.components.v2.component("table", js=script, css="".join(styles), isolate_styles=False)


def table(part: Table, key: str, picked: Sequence[str] = (), on_click: Callable[[], None] | None = None) -> None:
    """After a click, the `cell` of its session state has the row's name and the column's."""
    data = {"html": table_html(part), "title": part.title, "sortable": part.sortable and len(part.rows) > 2}
    if part.behind:
        data |= {"rows": list(map(part.row_name, range(len(part.rows)))), "columns": part.columns, "picked": picked}
    _component()(key=key, data=data, on_cell_change=on_click or (lambda: None))
