"""From a corpus to a link."""

from functools import partial

import streamlit as st

from translab.corpus.plain_text import Text
from translab.corpus.reading import Reading
from translab.engine import InputError
from translab.engine.phrases import counted
from translab.pages.widgets import frame
from translab.pages.widgets.actions import Done, action
from translab.pages.widgets.confirm import Loss, confirm
from translab.pages.widgets.downloads import download
from translab.pages.widgets.forms import Form
from translab.pages.widgets.job_list import job_list, start_job
from translab.pages.widgets.pickers import as_file, pick_corpus, pick_scorers
from translab.pages.widgets.preview import preview
from translab.pages.widgets.screens import Canvas
from translab.pages.widgets.study_form import in_form_words, study_form
from translab.pages.widgets.text import say
from translab.studies.kinds import kind_of
from translab.studies.screens.plan import plan_screen
from translab.studies.spec import Spec
from translab.studies.study_files import read_spec
from translab.workflows import corpora, jobs, studies
from translab.workflows.studies import readiness, scorers, survey_setup
from translab.workflows.studies.exports import DEMO_NOTICE
from translab.workflows.studies.preregistration import preregistration

_POWER = 0.8


def described(form: Form, from_file: bool) -> Spec:
    if from_file:
        upload = st.file_uploader("Study file (TOML)")
        if upload is None:
            raise frame.EndOfPage
        content = Text(as_file(upload), reading := Reading(), ["en"]).read()
        for note in reading.encodings:
            say(f"{note} If they are wrong, save the file as UTF-8.", "caution")
        return read_spec(content)
    return study_form(form, pick_corpus())


def checked(spec: Spec) -> studies.Check:
    """Kept while nothing changes, since it reads the corpus."""
    corpus = corpora.get(spec.corpus)
    version = spec, corpus, scorers.choices(corpus.id)
    if st.session_state.get("checked", (None,))[0] != version:
        st.session_state["checked"] = version, studies.check(spec)
    return st.session_state["checked"][1]


def show_check(check: studies.Check) -> None:
    if trial := jobs.trial_for(check):
        corpus = corpora.get(check.spec.corpus)
        with st.container(horizontal=True, vertical_alignment="center"):
            action("Try the model", f"try {corpus.id}", partial(start_job, corpus, trial), icon=":material/speed:")
            st.caption("It translates a sentence, and measures how many people this machine can serve at once.")
        tried = next((job.settings for job in jobs.of_corpus(corpus) if job.kind == trial.job_type), None)
        job_list(corpus, [trial.job_type], show_last=tried == trial.stored())
    Canvas().draw(check.screen())


def show_plan(check: studies.Check) -> None:
    spec, difference = check.spec, 10
    if own := kind_of(spec).analysis().planner:
        difference = st.slider(f"Difference to detect, in {own.unit}", *own.slider)
        Canvas().draw(plan_screen(studies.plan(spec, difference, _POWER), _POWER))
    say("Pre-registration", "heading")
    st.caption("The design, its size and its power for this difference, the exclusion rules and the tests.")
    download(
        "Pre-registration (HTML)",
        lambda: preregistration(spec, difference, _POWER).html(),
        spec.name,
        "-preregistration.html",
        mime="text/html",
        icon=":material/description:",
        disabled=bool(check.problem),
    )


def launch(form: Form, spec: Spec, scored_by: list[scorers.StoredScorer]) -> Done:
    study = studies.launch(spec, scored_by=scored_by)
    form.clear()
    jobs.prepare_study(study)
    state = f"opens once {awaited}" if (awaited := readiness.awaited(study)) else "is open. Share its link"
    return Done(f"The study {state}.", "studies", {"study": study.name})


def start_afresh(form: Form) -> None:
    def work() -> str:
        form.clear()
        return "The form has its defaults again."

    confirm("Start afresh", "Empty the form", "empty form", lambda: Loss("what you have typed into this form"), work)


frame.researcher_page(
    "New study", "The defaults are the designs of the papers. What you type is kept until you launch."
)
form = Form("new study")
from_file = st.toggle("Start from a study file")
worded = str if from_file else in_form_words
try:
    check = checked(described(form, from_file))
except InputError as error:
    say(worded(str(error)), "error")
    start_afresh(form)
    raise frame.EndOfPage from None
spec, corpus = check.spec, corpora.get(check.spec.corpus)
scored_by = list(pick_scorers(form, corpus, "For the study's results, and any highlights.").values())
st.divider()
if corpus.demo:
    say(f"{DEMO_NOTICE} A study of it is removed with the demo.", "info")
if check.problem:
    say(worded(check.problem), "error")
    if spec.highlights and not scored_by:
        st.page_link("pages/corpora.py", label="Score it on Corpora, under Perplexity", icon=":material/arrow_forward:")
elif any(study.name == spec.name for study in studies.all_studies()):
    say(f"There is already a study named {spec.name}. Choose another name before you launch.", "caution")
else:
    checks = f" and {counted(spec.attention_checks, 'attention check')}" if spec.attention_checks else ""
    say(
        (
            f"Ready: {counted(spec.places, 'place')} with {counted(spec.test_items, 'item')}{checks} each. "
            f"The design needs {check.needed:,} of {len(check.screening.kept):,} usable entries."
        ),
        "success",
    )
with st.container(horizontal=True):
    action(
        "Launch the study",
        f"launch {corpus.id}",
        partial(launch, form, spec, scored_by),
        "Launching…",
        type="primary",
        disabled=bool(check.problem),
        icon=":material/rocket_launch:",
    )
    download("Study file", spec.to_toml, spec.name, ".toml", icon=":material/download:")
    start_afresh(form)

checking, planning, previewing = st.tabs(
    ["Check", "Size and pre-registration", "Preview"], key="new study tab", on_change="rerun"
)
if checking.open:
    with checking:
        show_check(check)
if planning.open:
    with planning:
        show_plan(check)
if previewing.open and not check.problem:
    with previewing:
        preview(spec, partial(survey_setup.preview_draft, spec, highlighter=next(iter(scored_by), None)))
