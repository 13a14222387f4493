"""Measure the effort of a simulated user, compare models and protocols, and replay any sentence."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from translab.engine.imt.constraints import MAX_BEAMS
from translab.engine.imt.effort import Protocol
from translab.engine.phrases import counted
from translab.engine.prompts import Instructions
from translab.pages.widgets import frame
from translab.pages.widgets.actions import action
from translab.pages.widgets.confirm import Loss, confirm
from translab.pages.widgets.editor import replay
from translab.pages.widgets.forms import Form
from translab.pages.widgets.job_list import job_list
from translab.pages.widgets.pickers import pick_corpus, pick_translator
from translab.pages.widgets.prompt_form import own_prompt
from translab.pages.widgets.screens import Canvas
from translab.pages.widgets.tables import table
from translab.pages.widgets.text import say
from translab.records import PeopleEffort
from translab.reports import effort
from translab.reports.parts import Screen, Table
from translab.workflows import corpora, jobs
from translab.workflows.jobs import simulations
from translab.workflows.jobs.settings import SimulateSettings
from translab.workflows.jobs.simulations import Simulation
from translab.workflows.models import servers

PROTOCOLS = {
    "prefix": ("prefix", False),
    "segment": ("segment", False),
    "character": ("character", False),
    "character + assist": ("character", True),
}


def start_form(corpus: corpora.Corpus) -> None:
    corpora.reference_of(corpus, None)
    model = pick_translator(corpus.source_lang, corpus.target_lang, f"simulated {corpus.id}", "continue")
    form, is_served = Form("simulation"), servers.is_served(model)
    offered = ["prefix", "character"] if is_served else list(PROTOCOLS)
    usual = offered if is_served else ["prefix", "segment", "character + assist"]
    chosen = form(
        st.pills,
        "Protocols",
        usual,
        "served" * is_served,
        options=offered,
        selection_mode="multi",
        format_func=lambda name: Protocol(PROTOCOLS[name][0], assist=PROTOCOLS[name][1]).title,
        help="They run in the order in which they stand here.",
    )
    with st.container(horizontal=True):
        first = form.number("From entry", 1, 1, corpus.size, scope=corpus.id, width=140)
        limit = form.number("Entries", min(100, corpus.size), 1, corpus.size, scope=corpus.id, width=140)
        beams = 1 if is_served else form.number("Beam width", 1, 1, MAX_BEAMS, scope=corpus.id, width=140)
        humans = corpora.names(corpus)[0]
        reference = form(st.selectbox, "Reference", humans[0], corpus.id, options=humans, width=200)
    prompt = own_prompt("simulating", model, (corpus.source_lang, corpus.target_lang), corpus)

    def start() -> str:
        for protocol, assist in (PROTOCOLS[name] for name in offered if name in chosen):
            settings = SimulateSettings(
                model=model,
                protocol=protocol,
                assist=assist,
                beams=beams,
                reference=reference,
                skip=first - 1,
                limit=limit,
                **prompt or {},
            )
            jobs.start(corpus, settings)
        return f"Started {counted(len(chosen), 'simulation')}."

    action(
        "Simulate",
        f"simulate {corpus.id}",
        start,
        type="primary",
        icon=":material/play_arrow:",
        disabled=not chosen or prompt is None,
    )


def names(runs: list[Simulation]) -> dict[str, Simulation]:
    systems = effort.system_names([run.settings for run in runs])
    return {f"{system}: {effort.protocol_title(run.settings)}": run for system, run in zip(systems, runs, strict=True)}


def comparison(corpus: corpora.Corpus, runs: list[Simulation]) -> None:
    named = names(runs)
    left_out = st.multiselect("Leave out", list(named), placeholder="None")
    chosen, people = [run for name, run in named.items() if name not in left_out], simulations.people(corpus)
    version = [(run.id, simulations.size(run.id)) for run in chosen], people
    kept: tuple[object, Screen] | None = st.session_state.get("comparison")
    if not kept or kept[0] != version:
        pair = f"{corpus.source_lang}–{corpus.target_lang}"
        screen = effort.comparison(pair, simulations.results(chosen), people) if chosen else effort.people_only(people)
        kept = st.session_state["comparison"] = version, replace(screen, scope=corpora.scope(corpus))
    Canvas(corpus.name).draw_with_downloads(kept[1], "Simulations")


def all_pairs(*_: object) -> None:
    simulated = {corpus.name: corpus for corpus in corpora.all_corpora() if simulations.with_results(corpus)}
    names = st.multiselect("Corpora", list(simulated), placeholder="All that have simulations")
    chosen = [simulated[name] for name in names or simulated]
    version = [
        (corpus, run.id, simulations.size(run.id)) for corpus in chosen for run in simulations.with_results(corpus)
    ]
    if st.session_state.get("all pairs", (None,))[0] != version:
        st.session_state["all pairs"] = version, simulations.across_pairs(chosen)
    Canvas("Simulations").draw_with_downloads(st.session_state["all pairs"][1], "All language pairs")


def replaying(corpus: corpora.Corpus, runs: list[Simulation]) -> None:
    systems = effort.system_names([run.settings for run in runs])
    with st.container(horizontal=True):
        system = st.selectbox("Replayed model", list(dict.fromkeys(systems)), width=320)
        own = [run for run, name in zip(runs, systems, strict=True) if name == system]
        line = st.number_input("Entry", 1, corpus.size, simulations.first_line(own[0].id), width=150)
    entry = next(corpora.entries(corpus, 1, line))
    turns = {effort.protocol_name(run.settings): found for run in own if (found := simulations.turns(run.id, line))}
    if not turns:
        say("This entry has not been simulated with this model.", "info")
        return
    reference = entry.translations[own[0].settings["reference"]]
    table(Table("The entry", [{"Source": entry.source, "What the user wants": reference}], ""), "replayed entry")
    replay(reference, turns, corpus.source_lang, corpus.target_lang)
    st.caption(
        "“…” stands for the part of a suggestion after its first mistake, which the simulation has no need to compute."
    )


def signatures(corpus: corpora.Corpus, runs: list[Simulation]) -> None:
    for name, run in names(runs).items():
        with st.container(border=True):
            say(f"{name}, {counted(simulations.size(run.id), 'sentence')}")
            say(f"Signature: {run.signature}", "note")
            if instructions := Instructions.of(run.settings.get("prompt")):
                say(f"Asked with {instructions.described()}.", "note")
            delete_run(corpus, name, run)


def delete_run(corpus: corpora.Corpus, name: str, run: Simulation) -> None:
    def describe() -> Loss:
        corpora.check_idle(corpus)
        return Loss(f"the run “{name}”", [f"the counts and replays of {counted(simulations.size(run.id), 'sentence')}"])

    def work() -> str:
        simulations.delete(run)
        return f"Deleted the run “{name}”."

    confirm("Delete", "Delete the run", f"delete run {run.id}", describe, work)


def people_row(corpus: corpora.Corpus, group: PeopleEffort) -> None:
    """Trials and demonstrations count as people's effort too, until they are removed."""
    who = f"{'guests' if group['guest'] else 'the researcher'} with {group['model']}, {group['protocol']}"
    name = f"{counted(group['sentences'], 'sentence')} by {who}"

    def work() -> str:
        simulations.forget_people(corpus, group)
        return f"Removed the counts of {name}."

    with st.container(horizontal=True, vertical_alignment="center"):
        say(name)
        key = f"forget {corpus.source_lang} {corpus.target_lang} {who}"
        confirm("Remove", "Remove the counts", key, lambda: Loss(f"the counts of {name}"), work)


frame.researcher_page(
    "Simulation", "A simulated user corrects the model until it writes the reference. Every key and click is counted."
)
corpus = pick_corpus()
runs = simulations.with_results(corpus)
with st.expander("Run a simulation", expanded=not runs, icon=":material/play_arrow:"), frame.errors_as_messages():
    start_form(corpus)
job_list(corpus, [SimulateSettings.job_type])
if runs:
    views: dict[str, Callable[..., None]] = {
        "Results": comparison,
        "Replay": replaying,
        "Runs": signatures,
        "All language pairs": all_pairs,
    }
    frame.tabs(views, "simulation tab", corpus, runs)
else:
    Canvas().draw(effort.people_only(simulations.people(corpus)))
if groups := simulations.people(corpus):
    with st.expander("Remove people's effort", icon=":material/person_remove:"):
        for group in groups:
            people_row(corpus, group)
