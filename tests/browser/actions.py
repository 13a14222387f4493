"""What people do in the browser."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import TimeoutError, expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.server import until, until_jobs
from translab.db.jobs import running as running_jobs

PATIENCE = 90_000  # for a condition, on a busy machine
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def launch_chromium(playwright):
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"  # the lightest first
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], capture_output=True, timeout=300)
    return playwright.chromium.launch(
        executable_path=path, args=["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    )


def at_step(page, step):
    expect(page.locator("[data-step]")).to_have_attribute("data-step", step)


def next_step(page):
    screen = page.locator("[data-step]:not([data-step=loading], [data-step=saving])")
    return screen.get_attribute("data-step")


def fill_step(page):
    for index, text in enumerate(
        page.locator(".card:not(.still) .text").all()[: 1 + bool(page.locator(".pick").count())]
    ):
        text.click(position={"x": 3 + index, "y": 5})
    for group in page.locator("fieldset, label:has([name=agree])").all():
        group.locator("input").first.check()


def submit(page):
    page.locator(".survey button.primary").click()


def advance_to(page, step):
    while (current := next_step(page)) != step:
        assert current != "done"
        fill_step(page)
        submit(page)
        expect(page.locator("[data-step]")).not_to_have_attribute("data-step", current)


def follow_runs(page):
    """Sets `page.awaited` from when the page asks Streamlit for a run until a later run has ended."""

    def sent(frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.fragment_id:  # which may be gone
            page.awaited = "start"

    def received(frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session") and page.awaited:
            page.awaited = "end"
        ended = message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if ended and page.awaited == "end":
            page.awaited = None

    def opened(socket):
        if "_stcore" in socket.url:
            socket.on("framesent", sent)
            socket.on("framereceived", received)

    page.awaited = None
    page.on("websocket", opened)


def painted(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))")


def settled(page):
    """Wait until Streamlit has drawn what the last action asked for."""
    painted(page)
    until(lambda: painted(page) or not page.awaited, PATIENCE / 1000)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    painted(page)


def sign_in(page, link):
    follow_runs(page)
    page.goto(link)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Overview")).to_be_visible(timeout=PATIENCE)
    settled(page)
    return page


def enter(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(str(value))
    field.press("Enter")
    settled(page)


def choose(page, label, option, typed=None):
    wanted = page.get_by_role("option", name=option, exact=True)
    box = page.get_by_role("combobox", name=re.compile(f"{re.escape(label)}(?![a-z])", re.IGNORECASE))
    for attempts_left in range(9, -1, -1):  # the list closes if the page is still moving
        box.click()
        if typed:
            box.fill(typed)
        try:
            wanted.click(timeout=5000)
            break
        except TimeoutError:
            if not attempts_left:
                raise
    settled(page)


def open_page(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
    settled(page)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settled(page)


def unfold(page, *titles):
    for title in titles:
        expect(page.get_by_text(title, exact=True)).to_be_visible()
        settled(page)
        page.get_by_text(title, exact=True).click()
        page.wait_for_function("document.getAnimations().every((it) => it.animationName || it.playState != 'running')")


def jobs_ended(page):
    settled(page)
    until_jobs(lambda: painted(page) or not running_jobs())


def press(page, name):
    page.wait_for_timeout(400)  # sooner, and in the same spot, it would be a double click
    page.get_by_role("button", name=name).filter(has_text=name).last.click()  # a list's arrow is named Open
    settled(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return started.value


def load_model(page):
    """On the playground, agree to the download if the model is not here yet."""
    download = page.get_by_role("button", name="Download the model")
    expect(download.or_(page.locator(".typing"))).to_be_visible()
    if download.is_visible():
        download.click()


def record_frames(page, frames):
    """Adds what the page's websockets receive to `frames`."""
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))


def new_text(page, text, **fields):
    """In the editor. `fields` are those of the form, such as To."""
    page.get_by_role("button", name="New text").click()
    page.get_by_label("Your text").fill(text)
    for label, value in fields.items():
        field = page.locator(".field", has=page.get_by_text(label, exact=True)).locator("input, select")
        field.fill(value) if label == "Name" else field.select_option(label=value)
    page.get_by_role("button", name="Use this text").click()
    expect(page.get_by_label("Your text")).to_be_hidden()
