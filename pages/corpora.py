"""Import a corpus, read and measure it, add translations to it and mend it."""

from functools import partial

import streamlit as st

from translab.engine.imt.constraints import MAX_BEAMS
from translab.engine.languages import english_name
from translab.engine.models.catalogue import LANGUAGE_MODELS
from translab.engine.phrases import counted
from translab.pages.widgets import frame, import_form
from translab.pages.widgets.actions import action, turn
from translab.pages.widgets.corpus_texts import texts
from translab.pages.widgets.deleting import delete_corpus
from translab.pages.widgets.downloads import APOSTROPHES, download
from translab.pages.widgets.forms import Form
from translab.pages.widgets.job_list import job_list, start_job
from translab.pages.widgets.mending_form import mend
from translab.pages.widgets.metric_buttons import metric_buttons
from translab.pages.widgets.pickers import go_to, pick_corpus, pick_scorers, pick_scoring_model, pick_translator
from translab.pages.widgets.prompt_form import own_prompt
from translab.pages.widgets.screens import Canvas
from translab.pages.widgets.text import say
from translab.reports import corpus as screens
from translab.reports import predictability
from translab.reports.parts import Screen
from translab.reports.scored_texts import ScoredTexts
from translab.workflows import corpora, jobs
from translab.workflows.corpora import measures
from translab.workflows.jobs import model_runs
from translab.workflows.jobs.settings import (
    CountSettings,
    FineTuneSettings,
    ScoreSettings,
    SimulateSettings,
    TranslateSettings,
)
from translab.workflows.models import servers
from translab.workflows.models.recommendations import recommend
from translab.workflows.studies import results
from translab.workflows.studies.exports import DEMO_NOTICE


def show(corpus: corpora.Corpus, name: str, screen: Screen, data: ScoredTexts | None = None) -> None:
    screen.scope = f"{corpora.scope(corpus)} {screen.scope}".strip()
    Canvas(corpus.name, data, corpus).draw_with_downloads(screen, name)


def size(corpus: corpora.Corpus) -> None:
    if document := measures.counts(corpus):
        show(corpus, "Size", screens.counts(document))
    else:
        action(
            "Count the words",
            f"count {corpus.id}",
            partial(start_job, corpus, CountSettings()),
            icon=":material/functions:",
        )


def quality(corpus: corpora.Corpus) -> None:
    if documents := metric_buttons(corpus):
        show(corpus, "Quality", screens.quality(documents, measures.empty_outputs(corpus)))


def scoring(corpus: corpora.Corpus) -> None:
    languages = corpus.source_lang, corpus.target_lang
    choices = {
        "ppl_nmt": ("PPL_NMT: a translation model", recommend(*languages, "ppl_nmt")),
        "ppl_llm": ("PPL_LLM: a language model", servers.recommend("ppl_llm") + LANGUAGE_MODELS),
    }
    form, hint = Form("scoring"), "The first so many. Texts that a study shows are always scored."
    limit = form.number("Entries to score", corpus.size, 1, corpus.size, scope=corpus.id, width=180, help=hint)
    for column, (kind, (label, models)) in zip(st.columns(2), choices.items(), strict=True):
        with column:
            model = pick_scoring_model(label, models, f"{kind} {corpus.id}", corpus.target_lang)
            prompt = own_prompt("scoring", model, languages, corpus, with_context=False) if kind == "ppl_nmt" else {}
            work = partial(start_job, corpus, ScoreSettings(model=model, kind=kind, limit=limit, **prompt or {}))
            key = f"score {kind} {corpus.id}"
            action(f"Score {kind.upper()}", key, work, icon=":material/functions:", disabled=prompt is None)
    chosen = pick_scorers(form, corpus, "For the figures below. Each study has its own choice, on Results.")
    data = results.corpus_data(corpus, chosen)
    screen = predictability.of_corpus(data)
    screen.parts += filter(None, [screens.baselines(data)])
    if corpus.size > results.sample_size(corpus):
        screen.scope = f"Only the first {results.sample_size(corpus):,} entries."
    show(corpus, "Perplexity", screen, data)


def adding(corpus: corpora.Corpus) -> None:
    say("Translate with a model", "heading")
    model = pick_translator(corpus.source_lang, corpus.target_lang, f"translator {corpus.id}")
    form = Form("translating")
    with st.container(horizontal=True):
        name = form(st.text_input, "Translation's name", "", corpus.id, placeholder="Default: the model's", width=320)
        beams = 1 if servers.is_served(model) else form.number("Beam width", 1, 1, MAX_BEAMS, width=140)
    prompt = own_prompt("translating", model, (corpus.source_lang, corpus.target_lang), corpus)

    def work() -> str:
        settings = TranslateSettings(model=model, name=name.strip() or None, beams=beams, **prompt or {})
        model_runs.check_name(corpus, settings.name or model, settings)
        return start_job(corpus, settings)

    action("Translate", f"translate {corpus.id}", work, icon=":material/translate:", disabled=prompt is None)
    say("Or bring translations of the same sources", "heading")
    import_form.more_translations(corpus)


frame.researcher_page("Corpora", "A corpus is a set of sources, each with its human and machine translations.")
any_corpus = bool(corpora.all_corpora())
with st.expander(
    "Import a corpus",
    expanded=not any_corpus,
    icon=":material/upload:",
    key=f"form for {turn('import')} {any_corpus}",
):
    import_form.new_corpus()
if any_corpus:
    corpus = pick_corpus()
    humans, machines = (", ".join(names) or "none" for names in corpora.names(corpus))
    say(
        f"{counted(corpus.size, 'entry')}, "
        f"{english_name(corpus.source_lang)} to {english_name(corpus.target_lang)}. "
        f"Human: {humans}. Systems: {machines}."
    )
    import_form.last_report(corpus)
    if corpus.demo:
        say(DEMO_NOTICE, "info")
    with st.container(horizontal=True):
        if st.button("Create a study", type="primary", icon=":material/add_circle:"):
            go_to("new_study", corpus=corpus.name)
        with st.popover("Export", icon=":material/download:"):
            for ending in corpora.EXPORT_FORMATS:
                content = partial(corpora.as_file, corpus, ending)
                download(ending.upper(), content, corpus.name, f".{ending}", width="stretch")
            st.caption(APOSTROPHES, width=280)
        delete_corpus(corpus)
    job_list(corpus, jobs.JOB_TYPES.keys() - {SimulateSettings.job_type, FineTuneSettings.job_type})
    views = {"Texts": texts, "Size": size, "Quality": quality, "Perplexity": scoring, "Add systems": adding}
    frame.tabs(views | {"Edit": mend}, "corpus tab", corpus)
