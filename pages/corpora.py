"""Import a corpus, read it, and score or translate it."""

import streamlit as st

from engine.analysis.screens.perplexity import histograms
from engine.languages import english_name
from engine.models.catalogue import DEFAULT_MODEL, LANGUAGE_MODELS, recommend
from pages.widgets import frame
from pages.widgets.job_list import job_list
from pages.widgets.pickers import as_file, go_to, pick_corpus, pick_model
from pages.widgets.screens import Canvas
from pages.widgets.text import say, table
from workflows import corpora, demo, jobs, results
from workflows.exports import DEMO_NOTICE

PER_PAGE = 20


def chosen_files(round_: int) -> corpora.Upload | None:
    if (
        st.segmented_control("Files", ["One table", "Aligned text files"], default="One table", required=True)
        == "One table"
    ):
        st.caption(
            "CSV, TSV, XLSX or JSON Lines, with a `source` column, "
            "a `reference` column and one column per system. `document`, `domain` and `part` are optional."
        )
        upload = st.file_uploader("Table", key=f"table {round_}")
        return corpora.Upload(table=as_file(upload)) if upload else None
    st.caption("One sentence a line, in the same order in every file. Each translation is named after its file.")
    source = st.file_uploader("Source", key=f"source {round_}")
    humans = st.file_uploader("Human translations", accept_multiple_files=True, key=f"humans {round_}")
    systems = st.file_uploader("System outputs", accept_multiple_files=True, key=f"systems {round_}")
    return (
        corpora.Upload(source=as_file(source), humans=list(map(as_file, humans)), systems=list(map(as_file, systems)))
        if source
        else None
    )


def import_form() -> None:
    round_ = st.session_state.get("imports", 0)  # new keys empty the form
    with st.container(horizontal=True):
        name = st.text_input("Name", key=f"name {round_}", width=320)
        source_lang = st.text_input("Source language", "en", help="A tag such as en, gl or pt-BR.", width=150)
        target_lang = st.text_input("Target language", "de", width=150)
    upload = chosen_files(round_)
    if st.button("Import", type="primary", disabled=upload is None) and upload:
        with frame.errors_as_messages():
            corpus = corpora.import_corpus(name, source_lang, target_lang, upload)
            st.session_state["imports"] = round_ + 1
            frame.flash(f"Imported {corpus.size:,} entries as {corpus.name}.")
            go_to("corpora", corpus=corpus.name)


def texts(corpus: corpora.Corpus) -> None:
    page = st.number_input("Page", 1, -(-corpus.size // PER_PAGE), width=140, key=f"page {corpus.id}")
    names = [system.name for system in corpora.systems(corpus.id)]
    entries = corpora.entries(corpus, PER_PAGE, first=(page - 1) * PER_PAGE + 1)
    table(
        [
            {
                " ": str(entry.line),
                "Source ": entry.source,
                **{name: entry.translations.get(name, "") for name in names},
            }
            for entry in entries
        ]
    )


def scoring(corpus: corpora.Corpus) -> None:
    choices = {
        "ppl_nmt": ("PPL_NMT: a translation model", recommend(corpus.source_lang, corpus.target_lang)),
        "ppl_llm": ("PPL_LLM: a language model", LANGUAGE_MODELS),
    }
    limit = st.number_input(
        "Entries to score",
        1,
        corpus.size,
        corpus.size,
        width=180,
        key=f"limit {corpus.id}",
        help="The first so many. Texts that a study shows are always scored.",
    )
    for column, (kind, (label, models)) in zip(st.columns(2), choices.items(), strict=True):
        with column:
            model = pick_model(label, models, f"{kind} {corpus.id}", DEFAULT_MODEL)
            if st.button(f"Score {kind.upper()}", icon=":material/functions:"):
                jobs.start(corpus, "score", model=model, kind=kind, limit=limit)
                st.rerun()
    if corpus.size > results.CORPUS_SAMPLE:
        st.caption(f"The histograms cover the first {results.CORPUS_SAMPLE:,} entries.")
    data = results.corpus_data(corpus)
    Canvas(data, corpus, f"corpus {corpus.id}").draw(histograms(data))


def translating(corpus: corpora.Corpus) -> None:
    st.caption("The model's output is added to the corpus as one more system.")
    model = pick_model(
        "Model", recommend(corpus.source_lang, corpus.target_lang), f"translator {corpus.id}", DEFAULT_MODEL
    )
    beams = st.number_input("Beam width", 1, 16, width=140)
    if st.button("Translate", icon=":material/translate:"):
        jobs.start(corpus, "translate", model=model, beams=beams)
        st.rerun()


frame.researcher_page("Corpora", "A corpus is a set of sources, each with its human and machine translations.")
any_corpus = bool(corpora.all_corpora())
with st.expander(
    "Import a corpus",
    expanded=not any_corpus,
    icon=":material/upload:",
    key=f"import {st.session_state.get('imports', 0)} {any_corpus}",
):
    import_form()
if any_corpus:
    corpus = pick_corpus()
    humans, machines = (
        ", ".join(system.name for system in corpora.systems(corpus.id) if system.human == role) or "none"
        for role in (True, False)
    )
    say(
        f"{corpus.size:,} entries, {english_name(corpus.source_lang)} to {english_name(corpus.target_lang)}. "
        f"Human: {humans}. Systems: {machines}."
    )
    if corpus.demo:
        say(DEMO_NOTICE, "info")
    with st.container(horizontal=True):
        if st.button("Create a study", type="primary", icon=":material/add_circle:"):
            go_to("new_study", corpus=corpus.name)
        with st.popover("Delete", icon=":material/delete:"):
            st.write("This deletes the corpus and its scores" + (", and the demo's studies." if corpus.demo else "."))
            if st.button("Delete the corpus", type="primary"):
                with frame.errors_as_messages():
                    if corpus.demo:
                        demo.remove()
                    else:
                        corpora.delete(corpus)
                    st.rerun()
    job_list(corpus)
    views = {"Texts": texts, "Perplexity": scoring, "Translate": translating}
    for tab, view in zip(st.tabs(list(views), key="corpus tab", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(corpus)
