"""Translate together with a model."""

import streamlit as st

from engine.languages import standard_tag, text_attributes
from engine.models.catalogue import DEFAULT_MODEL, recommend
from pages.components import mount
from pages.widgets import frame
from pages.widgets.pickers import pick_model

EXAMPLE = "The committee said on Monday that the new bridge would open next year."

frame.researcher_page(
    "Playground", "Correct the model's translation, and the rest is rewritten around your correction."
)
languages, models = st.columns(2)
with languages, st.container(horizontal=True):
    source_lang = standard_tag(st.text_input("From", "en", help="A tag such as en, gl or pt-BR.", width=90))
    target_lang = standard_tag(st.text_input("To", "de", width=90))
    beams = st.number_input("Beam width", 1, 16, help="1 is the fastest.", width=130)
with models:
    model = pick_model(
        "Model", recommend(source_lang, target_lang), f"model {source_lang} {target_lang}", DEFAULT_MODEL
    )
choice = {"model": model, "source_lang": source_lang, "target_lang": target_lang, "beams": beams}
mount("editor", "editor", {"choice": choice, "example": EXAMPLE, **text_attributes(source_lang, target_lang)})
