"""Every button that changes something, clicked twice or from a stale page."""

import re

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.browser.actions import choose, enter, open_page, open_tab, press, settled, sign_in, unfold
from tests.participants import Person, data_of, launch, make_corpus, score_corpus
from tests.served.stand_in import StandIn
from tests.server import ROOT, until
from translab.db import simulations, tuned_models
from translab.db.connection import rows
from translab.db.editor import set_effort
from translab.db.jobs import running as running_jobs
from translab.db.locks import lock
from translab.engine.imt.effort import Effort
from translab.workflows import corpora, demo, jobs, studies
from translab.workflows.editor import guests
from translab.workflows.models import servers, tuned
from translab.workflows.server import access

# How the pages' code begins each such button. The next test must press them all.
CHANGING = re.compile(r'\b(?:action\(|confirm\(\s*(?:"[^"]+"|opener),)\s*f?"([A-Z][^"{]+)')
pressed = set()


def button(page, name):
    return page.get_by_test_id("stButton").get_by_role("button", name=name, exact=True)


def twice(page, name, outcome=None, last=True):
    """A double click, and then two requests at once, as from a browser that lets the second click through."""
    pressed.add(name)
    found = button(page, name).last if last else button(page, name).first
    page.wait_for_timeout(400)
    if page.by_mouse:
        settled(page)
        found.hover()
        for count in (1, 2):  # slow enough for the page to change in between
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(350)
    else:
        found.evaluate("async (it) => { it.click(); await new Promise((go) => setTimeout(go, 15)); it.click(); }")
    if outcome:
        expect(page.locator(".outcome")).to_contain_text(outcome)
    settled(page)
    expect(page.locator(".tl.error")).to_have_count(0)


def delete(page, label, record, outcome, opener="Delete", typed=None):
    twice(page, opener)
    expect(page.get_by_role("dialog")).to_contain_text(record)
    if typed:
        page.get_by_label("The study's name").fill(typed)
    twice(page, label, outcome)
    expect(page.get_by_role("dialog")).to_have_count(0)


def count(table):
    return len(rows(f"SELECT 1 FROM {table}"))


def add_run(corpus, model):
    settings = {"model": model, "revision": "r", "precision": "float32", "reference": "RefHuman"}
    run = simulations.ensure(corpus.id, model, settings | {"protocol": {"name": "prefix", "beams": 1}})
    counts = {"bleu": [4, 4, 4, 3, 2, 1, 4, 3, 2, 1], "chrf": [1] * 18, "ter": [1, 4], "effort": [1, 1, 1, 10, 50]}
    simulations.add(run.id, {1: {"counts": counts, "first": "", "turns": []}})


@pytest.fixture
def emptied(server):
    yield
    for job in running_jobs():
        jobs.cancel(job)
    for study in studies.all_studies():
        studies.delete(study)
    for corpus in corpora.all_corpora():
        corpora.delete(corpus)
    for model in tuned.everything().values():
        tuned.delete(model)
    for link in guests.links():
        guests.revoke(link.id)
    for one in servers.everything().values():
        servers.remove(one)


@pytest.mark.parametrize("by_mouse", [pytest.param(True, marks=pytest.mark.long), False], ids=["mouse", "two requests"])
def test_every_button_that_changes_something_acts_once(researcher, server, emptied, by_mouse, tmp_path):
    page, page.by_mouse = researcher, by_mouse
    pressed.clear()
    twice(page, "Load the demo", "Loaded the demo")
    assert (count("corpora"), count("studies"), count("participants")) == (1, 3, 50)
    delete(page, "Remove the demo", "Demo: best and worst", "Removed the demo", opener="Remove the demo")
    assert count("corpora") == 0

    open_page(page, "Corpora")
    for label, header, outcome in (("Import", "ref", "Imported 1 entry"), ("Add to this corpus", "mt", "Added mt")):
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"source,{header}\na,b\n".encode()}
        page.locator("input[type=file]").last.set_input_files(file)
        expect(button(page, label)).to_be_enabled()
        twice(page, label, outcome)
        open_tab(page, "Add systems")
    open_tab(page, "Edit")
    page.get_by_label("Translation's name").last.fill("DeepL")
    page.keyboard.press("Enter")
    settled(page)
    twice(page, "Save", "Saved DeepL")
    delete(page, "Remove the translation", "“DeepL”", "Removed DeepL", opener="Remove")
    assert corpora.names(corpora.get("mine")) == (["ref"], [])
    twice(page, "Make the reverse corpus", "Made mine de-en")
    delete(page, "Delete the corpus", "“mine de-en”", "Deleted the corpus “mine de-en”")
    choose(page, "Corpus", "mine")
    corpus = make_corpus(size=500, scored=True)
    delete(page, "Delete the corpus", "“mine”", "Deleted the corpus “mine”")
    assert corpora.all_corpora() == [corpus]
    expect(button(page, "Delete")).to_have_count(0)

    open_page(page, "New study")
    enter(page, "Name", "forgotten")
    delete(page, "Empty the form", "typed into this form", "defaults again", opener="Start afresh")
    twice(page, "Launch the study", "The study is open")
    (study,) = studies.all_studies()
    assert study.name == "corpus identify"
    for _ in range(3):
        Person(study).finish()
    twice(page, "Make links", "Made 10 links")
    assert count("invitations") == 10
    for label, state in (("Pause", "paused"), ("Close", "closed"), ("Open", "open")):
        twice(page, label, f"is now {state}")
        assert studies.current(study).state == state
    open_tab(page, "Participants")
    people = list(data_of(study).people["participant"])
    for person in people[:2]:
        choose(page, "Participants to exclude", person)
        page.keyboard.press("Escape")
    enter(page, "Reason", "a pilot run")
    twice(page, "Exclude", f"Excluded {people[0]}, {people[1]}.")
    expect(page.get_by_label("Reason")).to_have_value("")
    choose(page, "Excluded participants", people[0])
    page.keyboard.press("Escape")
    twice(page, "Include again", "Included")
    assert list(data_of(study).people["status"]) == ["finished", "excluded", "finished"]
    open_tab(page, "Settings")
    twice(page, "Add places", "now has 33 places")
    assert count("places") == 33
    twice(page, "Clone", "The copy")
    choose(page, "Study", study.name)
    open_tab(page, "Settings")
    delete(page, "Delete the study", "3 participants, with 51 judgments", "Deleted the study", typed=study.name)
    assert [one.name for one in studies.all_studies()] == ["corpus identify (copy)"]

    open_page(page, "Playground")
    unfold(page, "Model and translation memory", "Share with guests")
    choose(page, "Model", f"Add: {tmp_path}", typed=str(tmp_path))
    for made in (1, 2):
        twice(page, "Make a guest link", "Made a guest link")
        until(lambda: len(guests.links()) >= made)  # noqa: B023
    delete(page, "Revoke the link", "the link", "no longer works", opener="Revoke")
    assert len(guests.links()) == 1

    for name in ("one", "two"):
        add_run(corpus, name)
        tuned_models.add(name, "en", "de", {"model": "base", "corpus": "corpus", "lora": 0})
    choice = {"model": "m", "source_lang": "en", "target_lang": "de", "protocol": "segment", "guest": True}
    set_effort({"sentence_key": "a" * 32, **choice, **dict.fromkeys(Effort._fields, 1)})
    open_page(page, "Simulation")
    unfold(page, "Remove people's effort")
    delete(page, "Remove the counts", "1 sentence by guests", "Removed the counts", opener="Remove")
    assert count("editor_efforts") == 0
    open_tab(page, "Runs")
    delete(page, "Delete the run", "“two: Word by word (prefix)”", "Deleted the run")
    assert [run.signature for run in simulations.of_corpus(corpus.id)] == ["one"]
    open_page(page, "Fine-tuning")
    delete(page, "Delete the model", "“one”", "Deleted the model")
    assert list(tuned.everything()) == ["two"]

    with StandIn() as lab:
        servers.add("spared", lab.url)
        open_page(page, "Servers")
        unfold(page, "Add a server")
        enter(page, "Short name", "lab")
        enter(page, "Address", lab.url)
        twice(page, "Add the server", "lab offers 1 model")
        twice(page, "Try its models", "lab offers 1 model")
    delete(page, "Remove the server", "“lab”", "Removed the server", opener="Remove")
    assert list(servers.everything()) == ["spared"]

    with lock("turn"):  # jobs wait, so that none loads a model
        start_every_job(page)
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "pages").rglob("*.py"))
    labels = {label.strip() for label in CHANGING.findall(source)}
    assert len(labels) > 20
    assert [label for label in labels if not any(name.startswith(label) for name in pressed)] == []


def start_every_job(page):
    def starts(label, kinds, outcome="Started"):
        before = count("jobs")
        twice(page, label, outcome)
        until(lambda: count("jobs") > before)
        assert [job["kind"] for job in rows("SELECT kind FROM jobs")[before:]] == kinds
        for job in running_jobs():
            jobs.cancel(job)
        expect(button(page, "Cancel")).to_have_count(0)
        settled(page)

    open_page(page, "Fine-tuning")
    unfold(page, "Fine-tune a model")
    enter(page, "New model's name", "three")
    starts("Fine-tune", ["fine-tune"])
    twice(page, "Resume the job", "Resumed")
    assert len(running_jobs()) == 1
    twice(page, "Cancel", "Stopped")
    assert running_jobs() == []
    open_page(page, "Simulation")
    unfold(page, "Run a simulation")
    starts("Simulate", ["simulate"] * 3)

    large = make_corpus("large", size=4001)
    score_corpus(large, "made-up", entries=1)
    open_page(page, "Corpora")
    choose(page, "Corpus", "large")
    for tab, label, kind in (
        ("Size", "Count the words", "count"),
        ("Quality", "Compute BLEU, chrF2 and TER", "evaluate"),
        ("Perplexity", "Score PPL_NMT", "score"),
        ("Add systems", "Translate", "translate"),
    ):
        open_tab(page, tab)
        starts(label, [kind])
    launch(corpus="large", name="waiting", conditions=[{"name": "trained", "practice": 2, "highlight": True}])
    open_page(page, "Studies")
    choose(page, "Study", "waiting")
    expect(page.get_by_text("Preparing. It opens by itself")).to_be_visible()
    starts("Prepare it now", ["score"], "being prepared")

    *_, translating = demo.add()
    open_page(page, "Results")
    choose(page, "Study", translating.name)
    open_tab(page, "Simulated user")
    starts("Run the simulated user", ["simulate-study"])
    open_tab(page, "Quality")
    before = count("corpora"), count("studies")
    twice(page, "Make the translations a corpus", "The translations are in the corpus")
    twice(page, "Make a newer corpus", "The translations are in the corpus")  # and nothing is new
    twice(page, "Start a best-worst study", "is open")
    assert (count("corpora") - 1, count("studies") - 1) == before
    open_page(page, "New study")
    choose(page, "Corpus", "large")
    page.get_by_text("Do people translate faster with a model?").click()
    settled(page)
    starts("Try the model", ["try"])


def test_a_confirmation_needs_the_name_and_outlasts_live_updates(researcher, emptied):
    make_corpus()
    study, page = launch(name="pilot"), researcher
    open_page(page, "Studies")
    open_tab(page, "Settings")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("0 participants")
    Person(study).finish()
    press(page, "Delete the study")  # someone has answered since it was drawn
    expect(page.get_by_role("alert")).to_contain_text("Nothing was deleted")
    page.get_by_label("The study's name").fill("pil")
    Person(study).finish()
    page.wait_for_timeout(1500)  # in which the page would have been drawn again
    expect(page.get_by_label("The study's name")).to_have_value("pil")
    press(page, "Keep it")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("2 of 6 places")).to_be_visible()
    assert len(data_of(study).people) == 2


def overheard(page, path):
    """Opens a page, and returns a function that sends again the last request that `fits`."""
    sent, lines = [], []

    def relay(browser):
        lines.append(server := browser.connect_to_server())
        browser.on_message(lambda frame: (sent.append(frame), server.send(frame)))

    def repeat(fits):
        lines[-1].send([frame for frame in sent if fits(BackMsg.FromString(frame).rerun_script)][-1])
        page.wait_for_timeout(1000)

    sign_in(page, access.sign_in_link())
    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(page.url + path)
    return repeat


def test_a_late_second_request_does_not_lead_back_from_the_outcome(visitor, emptied):
    make_corpus(size=500, scored=True)
    repeat = overheard(page := visitor(None), "new_study")
    press(page, "Launch the study")
    expect(button(page, "Make links")).to_be_visible()
    repeat(lambda request: any(widget.trigger_value for widget in request.widget_states.widgets))
    settled(page)
    expect(button(page, "Make links")).to_be_visible()
    assert len(studies.all_studies()) == 1
    open_page(page, "New study")
    expect(button(page, "Launch the study")).to_be_visible()


def test_a_late_request_from_a_closed_dialog_does_not_crash_the_page(visitor, emptied):
    make_corpus()
    repeat = overheard(page := visitor(None), "corpora")
    press(page, "Delete")
    make_corpus("spared")
    press(page, "Delete the corpus")
    expect(page.get_by_text("is no longer there")).to_be_visible()
    repeat(lambda request: request.fragment_id)
    choose(page, "Corpus", "spared")
    expect(page.get_by_text("120 entries")).to_be_visible()


def test_a_stale_confirmation_spares_the_next_record_and_a_namesake(researcher, emptied):
    spared, doomed, page = make_corpus("spared"), make_corpus("doomed"), researcher
    open_page(page, "Corpora")
    press(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text("“doomed”")
    corpora.delete(doomed)
    namesake = make_corpus("doomed")
    press(page, "Delete the corpus")
    assert corpora.all_corpora() == [namesake, spared]
    expect(page.get_by_role("dialog")).to_have_count(0)
