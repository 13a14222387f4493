"""A dashboard's filters. They stand in the address, so that a reload or a shared link keeps them."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from translab.pages.widgets.text import say
from translab.studies.data import Data, Filter
from translab.studies.factors import MOST_GROUPS, factors

_EXPERTISE = {"Everyone": None, "Experts": True, "Non-experts": False}
_UNSET: dict[str, object] = {
    "condition": None,
    "expertise": "Everyone",
    "by": None,
    "unfinished": True,
    "everyone": False,
}
_UNSET |= {"system": [], "without_set": [], "group": []}
_MOST_OPTIONS = 2000
_WIDTH = 170  # two fit a phone


def _factor_labels(data: Data) -> dict[str, str]:
    """By label, the name. Two questions can read the same."""
    found = factors(data)
    labels = [factor.label for factor in found.values()]
    return {one.label + f" ({name})" * (labels.count(one.label) > 1): name for name, one in found.items()}


def filters(data: Data, owner: str) -> Filter:
    if st.session_state.get("filtered", owner) != owner and _UNSET.keys() & st.session_state.keys():
        st.session_state.update(_UNSET)  # those of one study do not follow to the next
    st.session_state["filtered"] = owner
    unknown: list[str] = []

    def bound(widget: Callable[..., Any], label: str, key: str, options: Sequence[str], **settings: Any) -> Any:
        options = options[:_MOST_OPTIONS]
        wanted = st.query_params.get_all(key) if st.session_state.get(key, True) else ()
        unknown.extend(f"“{value}” under {label}" for value in wanted if value and value not in options)
        return widget(label, options, key=key, bind="query-params", **settings) if options else None

    def one_of(label: str, key: str, options: Sequence[str], placeholder: str) -> str | None:
        return bound(st.selectbox, label, key, options, index=None, placeholder=placeholder, width=_WIDTH)

    def some_of(label: str, key: str, options: Sequence[str], placeholder: str, **settings: Any) -> list[str]:
        return bound(st.multiselect, label, key, options, placeholder=placeholder, width=_WIDTH, **settings) or []

    conditions = {name or "(unnamed)": name for name in data.conditions if len(data.conditions) > 1}
    by_label = _factor_labels(data)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        condition = conditions.get(one_of("Condition", "condition", list(conditions), "Each apart") or "")
        expert = _EXPERTISE[bound(st.selectbox, "Expertise", "expertise", list(_EXPERTISE), width=_WIDTH)]
        systems = some_of(data.kind.analysis().filter_label, "system", data.systems, "All")
        without = some_of("Leave out sets", "without_set", data.sets or (), "None")
        by = by_label.get(one_of("Split by", "by", list(by_label), "Nothing") or "")
        present = list(factors(data)[by].groups(data)) if by else []
        offered = present if len(present) > 2 else []
        largest = "All" if len(present) <= MOST_GROUPS else f"The {MOST_GROUPS} largest"
        groups = some_of("Groups to set apart", "group", offered, largest, max_selections=MOST_GROUPS)
        changed = {"unfinished", "everyone"} & st.query_params.keys()
        with st.popover("Who counts", icon=":material/filter_list:", type="primary" if changed else "secondary"):
            has_ends = "finished" in data.judgments
            unfinished = not has_ends or st.checkbox("Unfinished participants", True, "unfinished", bind="query-params")
            left_out = st.checkbox("Excluded and replaced participants", key="everyone", bind="query-params")
    with st.container():
        if unknown:
            say(f"These results have no {', '.join(unknown)}, so that choice was dropped.", "info")
    return Filter.of(condition, expert, systems, without, left_out, not unfinished, by, groups)
