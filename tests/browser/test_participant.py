import csv
import json
import re
import sqlite3
from contextlib import closing

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import PHONE, advance_to, at_step, fill_step, submit
from tests.participants import PRESETS, Person, data_of, launch, make_corpus
from tests.server import until
from translab.corpus.sheets import Texts
from translab.db.connection import change, rows
from translab.workflows import studies
from translab.workflows.corpora import imports

QUESTIONS = [
    {
        "id": "job",
        "type": "single",
        "text": "Job",
        "options": ["translator", "other"],
        "expert_options": ["translator"],
    },
    {"id": "tools", "type": "multiple", "text": "Tools", "options": ["paper", "screen", "voice"]},
    {"id": "ease", "type": "scale", "text": "Ease", "min": 1, "max": 7, "min_label": "hard", "max_label": "easy"},
    {"id": "years", "type": "number", "text": "Years", "min": 0, "max": 80},
    {"id": "notes", "type": "text", "text": "Notes", "required": False},
]


@pytest.fixture(scope="module", autouse=True)
def corpus(server):
    return make_corpus(scored=True)


def serious_findings(page):
    return [
        finding["id"]
        for finding in Axe().run(page).response["violations"]
        if finding["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(
    ("language", "scheme", "thanks"),
    [("en", "light", "Thank you"), ("es", "dark", "Gracias"), ("de", "light", "Vielen Dank")],
)
def test_a_phone_and_a_screen_reader(visitor, language, scheme, thanks):
    settings = (
        PRESETS["training"] | {"conditions": [{"name": "trained", "practice": 1, "highlight": True}], "participants": 3}
        if language == "en"
        else {"kind": "best-worst"}
    )
    page = visitor(
        studies.link(launch(**settings, language=language, before=QUESTIONS[:3], context=1)),
        color_scheme=scheme,
        **PHONE,
    )
    for step in ("consent", "before", "example", "item-1", "feedback item-1" if language == "en" else "item-2", "done"):
        advance_to(page, step)
        assert serious_findings(page) == [], step
        assert page.locator("#survey").evaluate("survey => survey.scrollWidth") <= 390
    expect(page.get_by_role("heading")).to_have_text(thanks)
    assert page.locator("html").get_attribute("lang") == language


def test_questions_say_what_is_missing(visitor):
    study = launch(before=QUESTIONS, after=[QUESTIONS[4] | {"id": "last"}])
    page = visitor(studies.link(study))
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("Your agreement")
    advance_to(page, "before")
    page.get_by_label("Years").fill("200")
    submit(page)
    expect(page.get_by_role("listitem")).to_have_text(["Job", "Tools", "Ease", "Years (at least 0, at most 80)"])
    for label in ("translator", "paper", "voice", "7, easy"):
        page.get_by_label(label).check()
    page.get_by_label("Years").fill("2.5")
    page.get_by_label("Notes").fill("1 <b>\n2")
    submit(page)
    advance_to(page, "after")
    page.get_by_label("Notes").fill("bye")
    advance_to(page, "done")
    (person,) = data_of(study).people.to_dict("records")
    assert person["answers"] == {
        "job": "translator",
        "tools": ["paper", "voice"],
        "ease": 7,
        "years": 2.5,
        "notes": "1 <b>\n2",
        "last": "bye",
    }
    assert person["expert"] == 1


def test_keys_double_clicks_and_reloads(visitor):
    study = launch("best-worst")
    page = visitor(studies.link(study))
    advance_to(page, "item-1")
    texts = page.locator(".card .text").all_inner_texts()
    page.keyboard.type("31")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem")).to_have_text(["How good is the best one?", "How bad is the worst one?"])
    page.keyboard.type("42")
    page.get_by_label("Comment").press_sequentially("half a 2nd thou")
    page.reload()
    expect(page.get_by_label("Comment")).to_have_value("half a 2nd thou")
    page.locator(".survey button.primary").dblclick()
    at_step(page, "item-2")
    expect(page.locator("input:checked, .problems li")).to_have_count(0)
    page.reload()
    at_step(page, "item-2")
    (judgment,) = data_of(study).judgments.to_dict("records")
    assert [judgment[f"text{place}"] for place in range(1, 5)] == texts
    assert (judgment["best"], judgment["worst"], judgment["best_rating"], judgment["worst_rating"]) == (
        judgment["item3"],
        judgment["item1"],
        4,
        -2,
    )
    assert judgment["comment"] == "half a 2nd thou"
    assert judgment["milliseconds"] > 0


def test_two_tabs_and_a_second_device(visitor):
    study = launch()
    first = visitor(studies.link(study))
    advance_to(first, "item-1")
    second = first.context.new_page()
    second.goto(studies.link(study))
    at_step(second, "item-1")
    first.get_by_text("Your own link").click()
    device = visitor(first.get_by_label("Your own link").input_value())
    at_step(device, "item-1")
    second.locator(".card").last.click()
    expect(first.locator(".card input").last).to_be_checked()
    advance_to(first, "item-2")
    at_step(second, "item-2")
    advance_to(second, "item-3")
    at_step(first, "item-3")
    device.locator(".card").last.click()  # it still shows item 1, and must not answer item 3 with this
    submit(device)
    at_step(device, "item-3")
    expect(device.get_by_role("status")).to_contain_text("already been answered")
    judgments = data_of(study).judgments
    assert list(judgments["position"]) == [1, 2]
    assert list(judgments["correct"]) == list(judgments["human_position"] == 1)


def test_a_dropped_connection_and_a_restart_lose_nothing(visitor, server):
    study = launch("best-worst", completion_code="C0DE")
    page = visitor(studies.link(study))
    advance_to(page, "item-1")
    page.route("**/api/survey", lambda route: (route.fetch(), route.abort()), times=1)  # stored, but never confirmed
    advance_to(page, "item-2")
    page.context.set_offline(True)
    advance_to(page, "item-3")
    expect(page.get_by_role("status")).to_contain_text("No connection")
    server.kill()
    page.context.set_offline(False)
    try:
        page.get_by_label("Comment").click()
        page.keyboard.type("typed while down")
        fill_step(page)
        submit(page)
        at_step(page, "saving")
        assert "C0DE" not in page.locator(".survey").inner_text()
    finally:
        server.start()
    expect(page.get_by_text("C0DE")).to_be_visible()
    assert data_of(study).judgments[["position", "comment"]].to_numpy().tolist() == [
        [1, ""],
        [2, ""],
        [3, "typed while down"],
    ]


def test_blind_and_anonymous(visitor, server):
    study = launch(attention_checks=1, name="SecretStudyName")
    page, traffic = visitor(None, user_agent="TellTaleBrowser"), []
    page.on(
        "websocket",
        lambda socket: socket.on("framereceived", lambda frame: traffic.append(frame.decode(errors="ignore"))),
    )
    page.on("response", lambda response: traffic.append(response.text()) if "/api/" in response.url else None)
    page.on(
        "request",
        lambda request: (
            None if request.url.startswith((server.url, "blob:", "data:")) else traffic.append("OutsideHost")
        ),
    )
    page.goto(studies.link(study))
    advance_to(page, "done")
    traffic += [page.content(), page.evaluate("JSON.stringify(localStorage)")]
    assert any("handelt von" in part for part in traffic)
    assert not re.search(
        "Sys[A-Z]|RefHuman|ppl_|erplexit|SecretStudyName|scrambled|Playground|OutsideHost", " ".join(traffic)
    )
    stored = json.dumps([rows(f"SELECT * FROM {table}") for table in ("participants", "answers")])
    assert "TellTale" not in stored
    assert "127.0.0.1" not in stored


def test_practice_has_feedback_and_the_test_has_none(visitor):
    page = visitor(studies.link(launch(conditions=[{"name": "trained", "practice": 2, "highlight": True}])))
    advance_to(page, "item-1")
    expect(page.locator(".progress")).to_have_text("Practice 1 of 2")
    expect(page.locator("mark")).to_have_count(0)
    page.locator(".card", has_text="Haus").click()
    submit(page)
    page.reload()
    expect(page.get_by_role("heading")).to_contain_text("Right")
    expect(page.locator(".card", has_text="Human").locator("mark")).to_have_text("Haus")
    advance_to(page, "item-3")
    fill_step(page)
    submit(page)
    at_step(page, "item-4")
    expect(page.locator(".progress")).to_have_text("2 of 4")


def test_prolific_and_withdrawal(visitor):
    study = launch(access="prolific", completion_code="C0DE")
    link = re.sub(r"\{\{%(\w+)%\}\}", lambda match: match[1].lower(), studies.link(study))
    at_step(visitor(link.split("&")[0]), "invalid")
    advance_to(visitor(link), "item-2")
    for guess in (link.split("&SESSION_ID")[0], link.replace("session_id", "another")):
        at_step(stranger := visitor(guess), "elsewhere")
        expect(stranger.get_by_text("Withdraw")).to_have_count(0)
    page = visitor(link)
    advance_to(page, "done")
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute("href", re.compile(r"\?cc=C0DE$"))
    assert list(data_of(study).people["prolific"]) == [
        {"pid": "prolific_pid", "study": "study_id", "session": "session_id"}
    ]
    page.get_by_text("Withdraw", exact=True).click()
    page.get_by_role("button", name="Erase my answers").click()
    at_step(page, "withdrawn")
    assert data_of(study).people.empty
    at_step(again := visitor(link), "withdrawn")
    expect(again.get_by_text("please return your submission")).to_be_visible()


def test_a_withdrawal_that_cannot_be_sent_says_so_and_completes_by_itself(visitor):
    study = launch("best-worst")
    page = visitor(studies.link(study))
    advance_to(page, "item-2")
    page.get_by_label("Comment").fill("a private draft")
    page.route("**/api/survey/withdraw", lambda route: route.fulfill(status=503))
    page.get_by_text("Withdraw", exact=True).click()
    page.get_by_role("button", name="Erase my answers").dblclick()
    expect(page.get_by_role("alert")).to_contain_text("not erased yet")
    page.reload()
    page.get_by_role("button", name="Try again now").click()
    assert len(data_of(study).people) == 1
    page.unroute("**/api/survey/withdraw")
    at_step(page, "withdrawn")
    assert data_of(study).people.empty
    assert "private" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.parametrize(("typed", "stored"), [("1,5", 1.5), (" 1.5", 1.5), ("１２", 12), ("0,125", 0.125)])
def test_a_number_is_stored_as_it_was_meant(visitor, typed, stored):
    study = launch(before=[{"id": "years", "type": "number", "text": "Years", "expert_from": 2}])
    page = visitor(studies.link(study))
    advance_to(page, "before")
    for unclear in ("1,500", "1 5", "2e3"):
        page.get_by_label("Years").fill(unclear)
        submit(page)
        expect(page.get_by_role("listitem")).to_contain_text("write a number such as")
    page.get_by_label("Years").clear()
    page.get_by_label("Years").press_sequentially(typed)
    advance_to(page, "item-1")
    assert data_of(study).people[["answers", "expert"]].to_numpy().tolist() == [[{"years": stored}, stored >= 2]]


def test_a_digit_goes_where_the_focus_is(visitor):
    page = visitor(studies.link(launch("best-worst")))
    advance_to(page, "item-1")

    def checked():
        return page.locator("input:checked").evaluate_all(
            "all => all.map((it) => [it.name, [...it.form.querySelectorAll(`input[name=${it.name}]`)].indexOf(it)])"
        )

    page.keyboard.type("312")  # the third digit changes a pick
    assert checked() == [["worst", 1], ["best", 2]]
    page.keyboard.press("Enter")
    page.keyboard.type("424")  # and here a rating
    assert checked() == [["worst", 1], ["best", 2], ["best_rating", 4], ["worst_rating", 4]]
    page.get_by_label("0, not good").click()
    page.keyboard.type("3")
    page.locator(".card .text").nth(1).click()
    page.keyboard.type("4")
    assert checked() == [["best", 2], ["worst", 3], ["best_rating", 3], ["worst_rating", 4]]


@pytest.mark.parametrize("kind", ["identify", "best-worst"])
def test_the_example_marks_no_answer_and_stores_none(visitor, kind):
    study = launch(kind)
    page = visitor(studies.link(study))
    advance_to(page, "example")
    assert set(page.locator(".card .text").all_inner_texts()) == {"A translation will stand here."}
    expect(page.locator(".tag, input:checked")).to_have_count(0)
    advance_to(page, "item-1")
    sql = (
        "SELECT response FROM answers JOIN participants ON id = participant_id WHERE study_id = ? AND step = 'example'"
    )
    assert rows(sql, study.id) == [{"response": "{}"}]


def test_a_browser_without_storage_keeps_its_place_and_says_what_it_cannot_keep(visitor):
    study, page = launch(), visitor(None)
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
             Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError"); } });"""
    )
    page.goto(studies.link(study))
    advance_to(page, "item-2")
    until(lambda: len(data_of(study).judgments))
    page.reload()
    at_step(page, "item-2")
    page.context.set_offline(True)
    advance_to(page, "item-3")
    expect(page.get_by_role("status")).to_contain_text("this browser cannot keep your answers")
    page.context.set_offline(False)
    advance_to(page, "done")
    assert (len(data_of(study).people), len(data_of(study).judgments)) == (1, 4)


def test_a_slow_reader_keeps_the_last_place(visitor):
    study, page = launch("best-worst", participants=1), visitor(None)
    page.clock.install()
    page.goto(studies.link(study))
    advance_to(page, "item-1")
    change("UPDATE participants SET seen_at = seen_at - 301 WHERE study_id = ?", study.id)
    assert Person(study).send()["status"] == "active"
    with page.expect_response("**/api/survey"):
        page.clock.fast_forward("05:01")
    assert Person(study).send()["status"] == "full"


def test_a_flood_of_consents_does_not_push_a_real_person_out(visitor):
    study = launch(before=QUESTIONS[:1], participants=3)
    page = visitor(studies.link(study))
    advance_to(page, "before")
    until(lambda: len(data_of(study).people))
    for _ in range(110):
        Person(study).send(("consent", {"agree": True}))
    fill_step(page)
    submit(page)
    advance_to(page, "done")
    assert list(data_of(study).people.query("finished")["answers"]) == [{"job": "translator"}]


def test_answers_for_a_forgotten_place_never_reach_another(visitor, server):
    """As after a restore of an earlier backup."""
    study = launch()
    page = visitor(studies.link(study))
    advance_to(page, "item-1")
    page.route("**/api/survey", lambda route: route.abort())
    advance_to(page, "item-3")
    with closing(sqlite3.connect(server.database)) as database:
        database.executescript(f"PRAGMA foreign_keys = ON; DELETE FROM participants WHERE study_id = {study.id}")
    page.reload()
    page.unroute("**/api/survey")
    at_step(page, "consent")
    advance_to(page, "item-1")
    expect(page.locator("input:checked")).to_have_count(0)
    assert data_of(study).judgments.empty


def test_an_answer_held_up_past_the_end_arrives_after_a_reload(visitor):
    study = launch()
    page = visitor(studies.link(study))
    advance_to(page, "item-1")
    page.route("**/api/survey", lambda route: route.abort())
    advance_to(page, "item-3")
    page.wait_for_timeout(1000)
    studies.set_state(study, "closed")
    page.reload()
    page.unroute("**/api/survey")
    at_step(page, "closed")
    until(lambda: page.wait_for_timeout(50) or len(data_of(study).judgments) == 2)


def test_an_optional_answer_can_be_taken_back_and_a_missed_one_is_marked(visitor):
    optional = {"id": "pet", "type": "single", "text": "Pet?", "options": ["cat", "dog"], "required": False}
    study = launch(before=[*QUESTIONS[:1], optional])
    page = visitor(studies.link(study))
    advance_to(page, "before")
    for name, chosen in (("cat", 1), ("dog", 1), ("dog", 0)):
        page.get_by_text(name, exact=True).click()
        expect(page.locator("[name=pet]:checked")).to_have_count(chosen)
    submit(page)
    expect(page.locator(".missing")).to_have_attribute("name", "job")
    page.get_by_label("translator").check()
    expect(page.locator(".missing")).to_have_count(0)
    submit(page)
    advance_to(page, "done")
    assert list(data_of(study).people["answers"]) == [{"job": "translator"}]


def test_no_place_no_survey(visitor):
    study = launch("best-worst", participants=1)
    Person(study).join()
    page = visitor(studies.link(study))
    at_step(page, "full")
    for state in ("paused", "closed"):
        studies.set_state(study, state)
        page.reload()
        at_step(page, state)


@pytest.mark.parametrize(
    ("language", "direction", "text"), [("ar", "rtl", "iPhone ارتفعت مبيعاته"), ("zh", "ltr", "新桥明年开通。" * 30)]
)
def test_scripts(visitor, language, direction, text):
    imports.store(language, "en", language, Texts(["Source"], {"ref": [text]}, {"mt": [text + "!"]}))
    page = visitor(
        studies.link(launch(corpus=language, participants=3, identify={"own_entries": 0, "shared_entries": 1})), **PHONE
    )
    advance_to(page, "item-1")
    assert page.locator(".card .text").first.evaluate("text => [text.lang, getComputedStyle(text).direction]") == [
        language,
        direction,
    ]
    assert page.locator("#survey").evaluate("survey => survey.scrollWidth") <= 390


def test_awkward_texts_are_shown_literally(visitor, data):
    with (data / "awkward/texts.csv").open(encoding="utf-8", newline="") as file:
        _, *table = csv.reader(file)
    # Each text gets an entry of its own, since a row with an empty text or two alike would be left out.
    pairs = [(f"{row[0]}{'!' * again}", text) for row in table for again, text in enumerate(filter(None, row[1:]))]
    imports.store(
        "awkward",
        "en",
        "de",
        Texts([source for source, _ in pairs], {"ref": [text for _, text in pairs]}, {"mt": ["plain"] * len(pairs)}),
    )
    study = launch(
        corpus="awkward",
        participants=1,
        uniform_typography=False,
        identify={"group_size": 1, "own_entries": len(pairs), "shared_entries": 0},
    )
    page, shown = visitor(studies.link(study)), []
    for number in range(1, len(pairs) + 1):
        advance_to(page, f"item-{number}")
        (text,) = set(page.locator(".card .text").all_inner_texts()) - {"plain"}
        shown.append((page.locator(".source .main").inner_text(), text))
    advance_to(page, "done")
    assert sorted(shown) == sorted(pairs)
    assert sorted(zip(*(data_of(study).judgments[name] for name in ("source", "human_text")), strict=True)) == sorted(
        pairs
    )


def test_the_page_holds_a_title_as_text_and_opens_no_streamlit_session(server, visitor):
    title = '</title></script><script>document.title = "run"</script><!-- $body'
    page = visitor(studies.link(launch(name="page", title=title)))
    expect(page.get_by_role("heading")).to_have_text(title)
    assert page.title() == title
    assert (
        page.evaluate("performance.getEntriesByType('resource').some(({name}) => /static|_stcore/.test(name))") is False
    )
