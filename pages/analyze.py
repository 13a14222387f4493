"""The same dashboards for judgments collected elsewhere."""

from functools import partial

import streamlit as st

from translab.pages.widgets import file_questions, frame
from translab.pages.widgets.dashboard import dashboard
from translab.pages.widgets.pickers import as_file
from translab.studies.kinds import file_formats
from translab.workflows.studies.exports import Subject

frame.researcher_page(
    "Analyse a file",
    "Judgments collected elsewhere, or a study's package, get the same screens. The file is not stored.",
)
formats = file_formats()
kind = st.radio(
    "Kind of judgment",
    list(formats),
    format_func=lambda name: formats[name].title,
    captions=[f"Columns {one.columns}; optionally {one.optional}." for one in formats.values()],
)
upload = st.file_uploader(
    "A table with one row per judgment (Excel, ODS, CSV, TSV, JSON or Parquet), or a package (ZIP) of either kind"
)
if upload is None:
    file_questions.forget("judgments")
elif found := file_questions.read(
    "judgments", upload.file_id, (), partial(Subject.of_file, kind, as_file(upload)), kind
):
    dashboard(found[0])
