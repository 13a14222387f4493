"""The dashboard's address, tables, sentence panel and downloads."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.actions import PHONE, choose, download, open_tab, press, settled, sign_in
from tests.participants import HUMAN, Person, launch, make_corpus
from translab.workflows.server import access

LAPTOP = {"viewport": {"width": 1360, "height": 768}}


@pytest.fixture(scope="module")
def study(server):
    make_corpus(size=400, scored=True)
    study = launch(name="mine & yours", participants=12, identify={"own_entries": 12})
    for number in range(12):
        Person(study, f"{number:020}", role=("expert", "non-expert")[number % 3 == 0]).finish()
    return study


def opened(visitor, server, query, **options):
    page = sign_in(visitor(None, **options), access.sign_in_link())
    page.goto(f"{server.url}/results?{query}")
    expect(page.locator(".finding").first).to_be_visible()
    settled(page)
    return page


def test_a_link_keeps_the_view_and_each_download_has_its_rows(visitor, server, study):
    page = opened(visitor, server, "study=mine+%26+yours&system=gone", **LAPTOP)
    expect(page.get_by_text("These results have no “gone”")).to_be_visible()
    choose(page, "Expertise", "Experts")
    choose(page, "Systems", "SysBeta")
    page.keyboard.press("Escape")
    choose(page, "Split by", "Domain")
    open_tab(page, "Bins")
    finding = page.locator(".finding").inner_text()

    page = opened(visitor, server, page.url.partition("?")[2])
    expect(page.locator(".finding")).to_have_text(finding)
    expect(page.get_by_role("tab", name="Bins")).to_have_attribute("aria-selected", "true")
    rows = pd.read_csv(download(page, "Rows behind this screen").path())
    assert (set(rows["system"]), set(rows["expert"])) == ({"SysBeta"}, {1})
    expect(page.get_by_text(f"n = {len(rows)} judgments").first).to_be_visible()
    page.get_by_text("Bins for talk").click()
    expect(page.get_by_text("Systems: SysBeta. Domain: talk.").first).to_be_visible()
    open_tab(page, "Export")
    assert pd.read_csv(download(page, "Judgments").path()).equals(rows)
    page.get_by_text("Everyone's, unfiltered").click()
    settled(page)
    assert len(pd.read_csv(download(page, "Judgments").path())) == 12 * 17
    launch(name="another")
    open_tab(page, "Accuracy")
    choose(page, "Study", "another")
    expect(page).to_have_url(f"{server.url}/results?study=another")
    expect(page.get_by_text("was dropped")).to_have_count(0)


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_sentences_open_in_view_and_again_after_closing(visitor, server, study, screen):
    page = opened(visitor, server, "study=mine+%26+yours", **screen)
    for _ in range(2):
        page.locator(".mark-symbol.role-mark path").first.click()
        expect(page.locator(".tl-example").first).to_be_in_viewport()
        press(page, "Close")
        expect(page.locator(".tl-example")).to_have_count(0)
    page.locator(".tl-table tbody tr").first.locator("td").nth(3).click()
    expect(page.get_by_text("SysBeta, all participants: ")).to_be_in_viewport()
    assert set(pd.read_csv(download(page, "These rows").path())["system"]) == {"SysBeta"}


def test_numbers_sort_as_numbers_and_a_selection_outlasts_a_new_ranking(visitor, server, study):
    def preferring(person, ending):
        def respond(step):
            order = sorted(range(len(step.get("texts", ()))), key=lambda at: not step["texts"][at].endswith(ending))
            return person.respond(step) | dict(zip(step["picks"], order, strict=False))

        person.finish(respond)

    ranked = launch("best-worst", name="ranked", best_worst={"sets": 6})
    preferring(Person(ranked), "Haus")
    page = opened(visitor, server, "study=ranked", **LAPTOP)
    table = page.get_by_role("table", name="Scores, picks and ratings")
    table.get_by_role("button", name=HUMAN).click()
    expect(page.get_by_text(f"Sets with {HUMAN}")).to_be_visible()
    for _ in range(3):
        preferring(Person(ranked), "Berg")
    expect(page.get_by_text("by 4 participants").first).to_be_visible()
    expect(table.locator("tbody td").first).to_have_text("SysBeta")
    expect(page.get_by_text(f"Sets with {HUMAN}")).to_be_visible()

    table.get_by_role("button", name="Best", exact=True).click()
    assert table.locator("tbody td:nth-child(4)").all_inner_texts() == ["0", "0", "6", "18"]
    table.get_by_role("button", name="Counting score").click()
    scores = [
        float(text.split()[0].replace("−", "-")) for text in table.locator("tbody td:nth-child(2)").all_inner_texts()
    ]
    assert scores == sorted(scores)
    assert scores[0] < 0


def test_a_package_goes_from_one_page_to_the_other(visitor, server, study, tmp_path):
    page = opened(visitor, server, "study=mine+%26+yours")
    tabs, tables = page.get_by_role("tab").all_inner_texts(), page.locator(".tl-table").all_inner_texts()
    open_tab(page, "Export")
    download(page, "Package").save_as(tmp_path / "package.zip")
    page.goto(f"{server.url}/analyze")
    page.locator("input[type=file]").set_input_files(tmp_path / "package.zip")
    expect(page.get_by_role("tab")).to_have_text(tabs)
    expect(page.locator(".tl-table")).to_have_text(tables, use_inner_text=True)
