"""The same dashboards for judgments collected elsewhere."""

import streamlit as st

from pages.widgets import frame
from pages.widgets.dashboard import dashboard
from pages.widgets.pickers import as_file
from workflows import results
from workflows.exports import Subject

KINDS = {
    "identify": (
        "Which one is human?",
        (
            "Columns `participant`, `item`, `correct`; optionally `group`, `expert`, `system`, `ppl_nmt_ht`, "
            "`ppl_nmt_mt`, `ppl_llm_ht`, `ppl_llm_mt`."
        ),
    ),
    "best-worst": (
        "Best and worst",
        "Columns `item1` to `itemN`, `best`, `worst`; optionally `participant`, `set`, `best_rating`, `worst_rating`.",
    ),
}

frame.researcher_page("Analyse a file", "Judgments collected elsewhere get the same screens. The file is not stored.")
kind = st.radio(
    "Kind of judgment",
    list(KINDS),
    format_func=lambda name: KINDS[name][0],
    captions=[columns for _, columns in KINDS.values()],
)
if upload := st.file_uploader("CSV, TSV, XLSX or JSON Lines, with one row per judgment"):
    if st.session_state.get("analysed", (None,))[0] != (kind, upload.file_id):
        st.session_state["analysed"] = (
            (kind, upload.file_id),
            Subject(upload.name, results.file_data(kind, as_file(upload))),
        )
    dashboard(st.session_state["analysed"][1])
