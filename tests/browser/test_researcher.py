import re
import tomllib

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    PHONE,
    advance_to,
    at_step,
    choose,
    download,
    enter,
    jobs_ended,
    open_page,
    open_tab,
    press,
    settled,
    sign_in,
)
from tests.engine import tiny
from tests.participants import Person, launch, make_corpus
from tests.server import until
from tests.workflows.test_results import sections
from translab.corpus.sheets import Texts
from translab.db.connection import rows
from translab.studies.data import Filter
from translab.workflows import studies
from translab.workflows.corpora import imports
from translab.workflows.server import access
from translab.workflows.studies import results

IDENTIFY, BEST_WORST = "Demo: human or machine", "Demo: best and worst"


def test_the_demo_in_one_click(researcher, visitor):
    page = researcher
    press(page, "Load the demo")
    expect(page.get_by_text("model-written stand-in")).to_be_visible()
    expect(page.get_by_text("30 of 48 places finished")).to_be_visible()
    advance_to(visitor(page.get_by_role("link", name="Take the survey").last.get_attribute("href")), "item-2")
    expect(page.get_by_text("511")).to_be_visible()
    open_page(page, "Results")
    for study in (IDENTIFY, BEST_WORST):
        choose(page, "Study", study)
        for name in sorted(set(page.get_by_role("tab").all_inner_texts()) - {"Export", "Automatic scores"}):
            open_tab(page, name)
            expect(page.locator(".finding")).to_have_text(re.compile(r"\w.*\.$"))
            expect(page.get_by_text("n = ").first).to_be_visible()
    open_tab(page, "Export")
    assert "model-written stand-in" in download(page, "Report").path().read_text(encoding="utf-8")
    open_page(page, "Overview")
    press(page, "Remove the demo")
    page.get_by_label("The study's name").fill(IDENTIFY)
    press(page, "Remove the demo")
    expect(page.get_by_text("See it working")).to_be_visible()


@pytest.fixture(scope="module")
def corpus(server):
    return make_corpus(size=1000, scored=True)


def test_check_plan_preview_and_launch(researcher, corpus, tmp_path):
    page, before = researcher, rows("SELECT * FROM participants")
    open_page(page, "New study")
    page.get_by_text("Can people learn to tell?").click()
    expect(page.get_by_text("Ready: 60 places with 17 items each. The design needs 826 of 1,000")).to_be_visible()
    expect(page.get_by_text("What gives the human away")).to_be_visible()
    page.get_by_text("Entries and how they are shown").click()
    settled(page)
    choose(page, "Domains", "news")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("needs 826 entries, and the corpus has 500")
    expect(page.get_by_role("columnheader", name="Other domain or part")).to_be_visible()
    expect(page.get_by_role("button", name="Launch the study")).to_be_disabled()
    enter(page, "Participants", 12)
    enter(page, "Attention checks", 1)
    open_tab(page, "Size and pre-registration")
    expect(page.get_by_text(re.compile(r"About \d+ participants give 80% power"))).to_be_visible()
    assert "will have 12 places" in download(page, "Pre-registration").path().read_text(encoding="utf-8")
    open_tab(page, "Preview")
    choose(page, "Condition", "trained")
    advance_to(page, "feedback item-2")
    assert rows("SELECT * FROM participants") == before

    file = download(page, "Study file").path()
    assert tomllib.loads(file.read_text())["filters"]["domains"] == ["news"]
    page.get_by_text("Start from a study file").click()
    settled(page)
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Launch the study")
    expect(page.get_by_text("QR code of the link")).to_be_visible()
    spec = studies.spec_of(studies.get("corpus training"))
    assert (spec.places, spec.attention_checks, spec.conditions[1].highlight, spec.before[0].expert_options) == (
        12,
        1,
        True,
        ["Yes"],
    )


def test_running_a_study(researcher, visitor, corpus):
    study, page = launch(name="managed", participants=3, access="personal"), researcher
    open_page(page, "Studies")
    choose(page, "Study", "managed")
    choose(page, "Their expertise", "Experts")
    press(page, "Make links")
    links = re.findall(r"http[^\s,]+", download(page, "Download the links").path().read_text())
    assert len(links) == 10
    at_step(visitor(studies.link(study)), "invalid")
    open_tab(page, "Participants")
    advance_to(visitor(links[0]), "item-3")
    expect(page.locator("canvas td", has_text="2 of 4")).to_be_attached()
    choose(page, "Participants to exclude", results.participant_list(studies.current(study))[0]["participant"])
    page.keyboard.press("Escape")
    press(page, "Exclude")
    expect(page.get_by_role("alert")).to_contain_text("needs a reason")
    enter(page, "Reason", "a pilot run")
    press(page, "Exclude")
    expect(page.locator("canvas td", has_text="excluded")).to_be_attached()
    choose(page, "Excluded participants", results.participant_list(studies.current(study))[0]["participant"])
    page.keyboard.press("Escape")
    press(page, "Include again")
    expect(page.locator("canvas td", has_text="under way")).to_be_attached()

    for button, state in (("Pause", "Paused."), ("Close", "Closed."), ("Open", "Open.")):
        press(page, button)
        expect(page.get_by_text(re.compile(f"^{state} "))).to_be_visible()
    open_tab(page, "Preview")
    advance_to(page, "done")
    assert len(rows("SELECT * FROM participants WHERE study_id = ?", study.id)) == 1
    open_tab(page, "Settings")
    press(page, "Add places")
    expect(page.get_by_text("now has 6 places")).to_be_visible()
    press(page, "Clone")
    expect(page.get_by_text("The copy, managed (copy), is open.")).to_be_visible()
    open_tab(page, "Settings")
    press(page, "Delete")
    press(page, "Delete the study")
    assert [one.name for one in studies.all_studies() if "managed" in one.name] == ["managed"]


def test_a_dropouts_place_goes_to_the_next_person(visitor, corpus):
    study = launch("best-worst", participants=1, abandon_after_minutes=0.001)
    dropout = visitor(studies.link(study))
    advance_to(dropout, "item-2")
    advance_to(visitor(studies.link(study)), "done")
    advance_to(dropout, "done")
    assert [
        person["lost_place"]
        for person in rows("SELECT lost_place FROM participants WHERE study_id = ? ORDER BY id", study.id)
    ] == ["idle", None]


def test_a_live_dashboard_keeps_its_zoom_filters_and_sentences(researcher, corpus):
    study, page = launch(name="live", participants=12), researcher
    for _ in range(6):
        Person(study, role="expert").finish()
    open_page(page, "Results")
    choose(page, "Study", "live")
    choose(page, "Expertise", "Experts")
    expect(page.locator(".finding")).to_contain_text("too early to tell")
    page.locator(".mark-symbol.role-mark path").first.click()
    expect(page.get_by_text(re.compile("SysAlpha, experts: \\d+ items"))).to_be_visible()
    expect(page.locator(".tl-example span[title='13.0 bits']").first).to_have_text("Haus")
    Person(study, role="expert").finish()
    Person(study, role="non-expert").finish()
    expect(page.get_by_text("% of 28 judgments")).to_be_visible()
    expect(page.get_by_text("SysAlpha, experts")).to_be_visible()

    open_tab(page, "Agreement")
    page.locator(".tl-table tbody td").first.click()
    expect(page.get_by_text("Group 1: 2 items")).to_be_visible()

    open_tab(page, "Perplexity")
    plot = page.locator(".js-plotly-plot").first
    plot.scroll_into_view_if_needed()
    box = plot.locator(".point").nth(15).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.get_by_text(re.compile("PPL_NMT from .* to .*: \\d+ item"))).to_be_visible()
    plot.hover()
    page.get_by_role("button", name="Zoom in").first.click()
    zoomed = plot.evaluate("plot => plot.layout.xaxis.range")
    assert not plot.evaluate("plot => plot.layout.xaxis.autorange")
    Person(study, role="expert").finish()
    judged = sections(study, Filter(expert=True))["Perplexity"].rows.frame
    expect(page.get_by_text(f"n = {len(judged)} texts").first).to_be_visible()
    settled(page)
    until(lambda: plot.evaluate("plot => plot.layout.xaxis.range") == zoomed)


def test_names_stay_text_on_every_page_at_phone_width(visitor, server, tmp_path):
    names = ["<img src=x onerror=alert(1)>", "**bold** $x$", "[a](https://example.org) :smile:"]
    imports.store(
        names[0],
        "en",
        "de",
        Texts(
            [f"<b>{n}</b>" for n in range(5)], {names[0]: ["<i>a</i>"] * 5}, {names[1]: ["b"] * 5, names[2]: ["c"] * 5}
        ),
    )
    study = launch("best-worst", name=names[1], corpus=names[0], best_worst={"set_size": 3})
    Person(study).finish()
    page = sign_in(visitor(None, color_scheme="dark", **PHONE), access.sign_in_link())
    for path in ("", "corpora", "new_study", "studies", "results"):
        page.goto(f"{server.url}/{path}")
        expect(page.locator(".tl").first).to_be_visible()
        settled(page)
        main = page.get_by_test_id("stMain")
        expect(
            main.locator("img[src=x], a[href*='example.org'], .katex, .tl *, td *:not(button), strong:text('bold')")
        ).to_have_count(0)
        assert main.evaluate("main => main.scrollWidth") <= 390
    expect(page.locator("svg text", has_text="**bold** $x$")).to_be_visible()

    page.goto(f"{server.url}/analyze")
    for content, text in (
        ("participant;item;correct\n1;a;1\n2;a;0\n", "in 50% of 2 judgments"),
        ("participant,item,correct\n1,a,<b>*x*</b>", "correct is '<b>*x*</b>'"),
    ):
        (tmp_path / f"{len(content)}.csv").write_text(content)
        page.locator("input[type=file]").set_input_files(tmp_path / f"{len(content)}.csv")
        expect(page.get_by_text(text)).to_be_visible()


def test_from_an_upload_to_scores_and_a_tuned_model(researcher, tmp_path):
    def upload(name, text):
        page.locator("input[type=file]").last.set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )
        expect(page.get_by_text(f"{name}: 12 entries")).to_be_visible()
        settled(page)

    page, lines, folder = researcher, range(12), tiny.save("flan", tmp_path)
    open_page(page, "Corpora")
    if not page.get_by_label("Source language").first.is_visible():
        page.get_by_text("Import a corpus").click()
    upload("mine.csv", "Satz;Ana\n" + "".join(f"A house {line}.;Ein Haus {line}.\n" for line in lines))
    choose(page, "Role of column 2", "Human translation")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Human: Ana. Systems: none.")).to_be_visible()
    enter(page, "Search", "HAUS 7")
    expect(page.get_by_text("1 found in entries 1 to 12")).to_be_visible()

    open_tab(page, "Add systems")
    upload("more.csv", "source,mt\n" + "".join(f"A house {line}.,Ein Haus {line}.\n" for line in lines))
    press(page, "Add to this corpus")
    expect(page.get_by_text("Human: Ana. Systems: mt.")).to_be_visible()
    open_tab(page, "Quality")
    press(page, "Compute BLEU")
    jobs_ended(page)
    expect(page.get_by_role("cell", name="100.0")).to_have_count(2)

    open_page(page, "Fine-tuning")
    choose(page, "Start from", f"Add: {folder}", typed=str(folder))
    enter(page, "New model's name", "houses")
    press(page, "Fine-tune")
    jobs_ended(page)
    expect(page.get_by_text("houses was trained on 11 pairs")).to_be_visible()
    open_page(page, "Playground")
    page.get_by_text("Model and translation memory").click()
    choose(page, "Model", "houses")
    expect(page.locator(".typing")).to_be_visible()
