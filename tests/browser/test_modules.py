"""Loading the browser's code, on a bad connection and across an upgrade."""

import re
import sys
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser.actions import advance_to, at_step, enter, follow_runs, unfold
from tests.participants import data_of, launch, make_corpus
from tests.server import until
from translab.pages.routes import modules
from translab.workflows import studies
from translab.workflows.editor import guests

UPGRADED = """
import pathlib
from translab.cli import main
from translab.pages.routes import modules
modules.publish("new", pathlib.Path({folder!r}))
main()
"""


@pytest.fixture(scope="module", autouse=True)
def corpus(server):
    return make_corpus(scored=True)


@pytest.fixture
def upgrade(server, tmp_path):
    """Restarts the server with one more module."""
    usual = server.command
    upgraded = sys.executable, "-c", UPGRADED.format(folder=str(tmp_path)), "serve", "--port"

    def restart(command=upgraded):
        server.kill()
        server.command = command
        server.start()

    (tmp_path / "new.js").write_text("")
    yield restart
    restart(usual)


def test_modules_are_fetched_together(visitor):
    page, held = visitor(None), []
    page.route("**/modules/**", lambda route: held.append(route))
    page.goto(studies.link(launch()))
    needed = modules.release().needed_by(["pages/components/survey/main.js", "studies/kinds/identify/view.js"])
    until(lambda: page.wait_for_timeout(50) or len(held) == len(needed))
    for route in held:
        route.continue_()
    at_step(page, "consent")
    assert len(held) == len(needed) > 1


@pytest.mark.parametrize("fail", [lambda route: route.abort(), lambda route: route.fulfill(status=502)])
def test_a_failed_fetch_is_tried_again(visitor, fail):
    page, tries = visitor(None), Counter()

    def flaky(route):
        name = route.request.url.rpartition("/")[2]
        tries[name] += 1
        fail(route) if tries[name] <= (3 if name == "dom.js" else 1) else route.continue_()

    page.route("**/modules/**", flaky)
    page.goto(studies.link(launch()))
    advance_to(page, "item-1")
    expect(page.locator(".survey")).to_have_count(1)


def test_tabs_left_open_across_an_upgrade(visitor, upgrade, tmp_path):
    study = launch()
    answering, loading, guest = visitor(studies.link(study)), visitor(None), visitor(None)
    advance_to(answering, "item-2")
    old = re.compile(f"/modules/{modules.release().version}")
    loading.route(old, lambda route: route.abort())
    with loading.expect_request(old):
        loading.goto(studies.link(study))
    follow_runs(guest)
    guest.goto(guests.invite(guests.Terms([str(tmp_path)], "en", "de"), 1))
    typed = guest.get_by_label("Translation", exact=True)
    typed.fill("Der Ausschuss")

    upgrade()
    loading.unroute(old)
    at_step(loading, "consent")
    advance_to(answering, "done")
    expect(answering.locator(".survey")).to_have_count(1)
    assert list(data_of(study).judgments["position"]) == [1, 2, 3, 4]
    unfold(guest, "Model and limits")
    expect(guest.get_by_label("Beam width", exact=True)).to_be_enabled()
    before = typed.element_handle()
    enter(guest, "Beam width", 2)
    before.wait_for_element_state("hidden")
    expect(typed).to_have_value("Der Ausschuss")
