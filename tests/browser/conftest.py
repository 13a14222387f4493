import subprocess

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.actions import PATIENCE, launch_chromium, sign_in
from tests.programs import missing
from tests.server import Server
from translab.pages.routes.modules import publish_views
from translab.workflows.server import access

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, in which `asyncio.run` fails."""
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except (Error, subprocess.TimeoutExpired) as error:
            missing(
                f"There is no Chromium on PATH, and Playwright's could not be started: {str(error).splitlines()[0]}"
            )
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def server_options():
    return {}


@pytest.fixture(scope="module")
def server(tmp_path_factory, browser, server_options):
    """This process shares the server's database, so that a test can set up and look through the workflows."""
    publish_views()  # so that the modules have the same version here as there
    with Server(tmp_path_factory.mktemp("server"), **server_options) as running, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRANSLAB_DB", str(running.database))
        yield running


@pytest.fixture
def visitor(browser, server):
    """Opens an address in a browser profile of its own. Script errors and tracebacks fail the test."""
    contexts, errors, logged = [], [], len(server.log.read_text())

    def visit(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options))
        contexts[-1].set_default_timeout(PATIENCE)
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        page = contexts[-1].new_page()
        if url:
            page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors
    assert "Traceback" not in server.log.read_text()[logged:]


@pytest.fixture
def researcher(visitor):
    return sign_in(visitor(None), access.sign_in_link())
