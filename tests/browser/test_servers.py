"""A served model and a prompt of one's own, on every page that takes them."""

from playwright.sync_api import expect

from tests.browser.actions import choose, enter, jobs_ended, open_page, open_tab, press, settled, unfold
from tests.participants import make_corpus
from tests.served.stand_in import StandIn
from translab.workflows import corpora
from translab.workflows.editor import guests

MODEL = f"lab:{StandIn.model}"


def write_prompt(page, text):
    page.get_by_role("textbox", name="Prompt").fill(text)
    page.keyboard.press("Control+Enter")
    settled(page)


def test_a_server_from_adding_it_to_a_guest(researcher, visitor):
    page, corpus = researcher, make_corpus(size=4)
    with StandIn() as lab:
        open_page(page, "Servers")
        expect(page.get_by_text("is sent to it")).to_be_visible()
        enter(page, "Short name", "lab")
        enter(page, "Address", lab.url.removeprefix("http://"))
        press(page, "Add the server")
        expect(page.get_by_role("alert")).to_contain_text("must start with http")
        enter(page, "Address", lab.url)
        press(page, "Add the server")
        expect(page.get_by_text("Works for: Translating, Editor and simulation, PPL_NMT, PPL_LLM.")).to_be_visible()

        open_page(page, "Corpora")
        open_tab(page, "Perplexity")
        expect(page.get_by_text("was not trained for German")).to_be_visible()
        press(page, "Use Qwen/Qwen3-0.6B-Base")
        expect(page.get_by_text("was not trained for German")).to_have_count(0)
        open_tab(page, "Add systems")
        choose(page, "Model", MODEL)
        expect(page.get_by_text("the texts are sent to 127.0.0.1")).to_be_visible()
        page.get_by_text("Use my own prompt").click()
        write_prompt(page, "No place")
        expect(page.get_by_role("alert")).to_contain_text("needs the place {source}")
        expect(page.get_by_role("button", name="Translate", exact=True)).to_be_disabled()
        write_prompt(page, "<b>Before</b>: {context}\n\n{source}")
        expect(page.get_by_test_id("stCode")).to_contain_text("<b>Before</b>: This is sentence 0.")
        press(page, "Translate")
        jobs_ended(page)
        expect(page.get_by_text("Translated 4 new entries")).to_contain_text("tokens sent")
        assert next(corpora.entries(corpus)).translations[MODEL] == "Siht si ecnetnes 0."

        open_page(page, "Playground")
        page.get_by_role("button", name="New text").click()
        page.get_by_label("Or take a corpus").select_option(label="corpus")
        page.get_by_role("button", name="Use this text").click()
        expect(page.locator(".title")).to_contain_text("corpus, from entry 1")
        unfold(page, "Model and translation memory")
        choose(page, "Model", MODEL)
        expect(page.locator(".ghost")).to_have_text("Siht si ecnetnes 0.")
        for name in ("Keep segments", "Not this word"):
            expect(page.get_by_role("button", name=name)).to_be_hidden()
        page.get_by_text("Use my own prompt").click()
        write_prompt(page, "After {context}\n\n{source}")
        expect(page.get_by_test_id("stCode")).to_contain_text("After This is")
        page.reload()
        unfold(page, "Model and translation memory")
        expect(page.get_by_role("textbox", name="Prompt")).to_have_value("After {context}\n\n{source}")
        page.locator(".row").nth(1).click()
        expect(page.locator(".ghost")).to_have_text("Siht si ecnetnes 1.")
        page.get_by_label("Translation", exact=True).fill("Das ist ")
        expect(page.locator(".ghost")).to_have_text("ecnetnes 1.")
        assert lab.requests[-1]["messages"][0]["content"] == "After This is sentence 0.\n\nThis is sentence 1."

        guest = visitor(guests.invite(guests.Terms([MODEL], "en", "de"), 1))
        expect(guest.get_by_text("are sent to 127.0.0.1")).to_be_visible()
        expect(guest.locator(".ghost")).to_contain_text("Eht eettimmoc")
