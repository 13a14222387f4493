"""Train a model further on a corpus, and watch its loss."""

import streamlit as st

from engine.analysis.screens import charts
from engine.models.catalogue import Recommendation
from engine.models.recipe import Recipe
from pages.widgets import frame
from pages.widgets.job_list import job_list
from pages.widgets.pickers import pick_corpus, pick_model
from pages.widgets.text import say
from workflows import corpora, jobs, tuning

SMALL = Recommendation("google/flan-t5-small", 0.3, "Apache-2.0", "Small enough to train on a CPU")
LORA_RANK = 16


def start_form(corpus: corpora.Corpus) -> None:
    corpora.reference_of(corpus, None)
    models = [SMALL, *tuning.recommend(corpus.source_lang, corpus.target_lang)]
    model = pick_model("Start from", models, f"base {corpus.id}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("New model's name", max_chars=100, width=240)
        lora = (
            st.segmented_control(
                "Train",
                ["All weights", "LoRA"],
                default="All weights",
                required=True,
                help="LoRA trains a small adapter, and needs far less memory.",
            )
            == "LoRA"
        )
        reference = st.selectbox("Reference", corpora.names(corpus)[0], width=180)
    with st.container(horizontal=True):
        limit = st.number_input(
            "First entries",
            1,
            corpus.size,
            corpus.size,
            width=150,
            key=f"tuned {corpus.id}",
            help="Leave some out to test on.",
        )
        epochs = st.number_input("Epochs", 1, 1000, Recipe.epochs, width=130)
        rate = st.number_input("Learning rate", 1e-7, 1.0, Recipe(lora).rate, 1e-5, "%.0e", width=150)
        batch_size = st.number_input("Batch size", 1, 4096, Recipe.batch_size, width=130)
    if st.button("Fine-tune", type="primary", icon=":material/model_training:"):
        recipe = {"lora": LORA_RANK * lora, "epochs": epochs, "learning_rate": rate, "batch_size": batch_size}
        jobs.start(
            corpus,
            "fine-tune",
            model=model,
            name=corpora.checked_name(name, "A model"),
            reference=reference,
            limit=limit,
            **recipe,
        )
        st.rerun()


def card(model: tuning.TunedModel) -> None:
    with st.container(border=True):
        say(model.name, "finding")
        settings = model.settings
        say(
            f"From {settings['model']}, on {settings['corpus']}, "
            + (f"with LoRA of rank {settings['lora']}." if settings["lora"] else "with all weights."),
            "note",
        )
        say(tuning.describe(model.name, model.outcome) if model.outcome else "Its training has not ended.")
        if model.curve:
            st.vega_lite_chart(
                spec=charts.losses(model.curve),
                width="stretch",
                alt="Loss by training step",
                key=f"loss {model.folder}",
            )
        with st.popover("Delete", icon=":material/delete:", key=f"delete {model.folder}"):
            if st.button("Delete this model and its weights", type="primary", key=f"deleting {model.folder}"):
                tuning.delete(model.name)
                st.rerun()


frame.researcher_page("Fine-tuning", "Teach a model your corpus. The result can then be chosen wherever a model is.")
corpus, drawn = pick_corpus(), tuning.everything()
with st.expander("Fine-tune a model", expanded=not drawn, icon=":material/model_training:"), frame.errors_as_messages():
    start_form(corpus)
job_list(corpus, ["fine-tune"], show_last=False)
for model in drawn.values():
    card(model)
frame.rerun_on_change(tuning.everything, drawn)
