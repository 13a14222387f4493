"""What people do in the browser."""

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import TimeoutError, expect

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def launch_chromium(playwright):
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], capture_output=True, timeout=300)
    return playwright.chromium.launch(
        executable_path=path, args=["--disable-background-networking", "--disable-component-update"]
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


def settled(page):
    """Wait until Streamlit has drawn what the last action asked for."""
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def enter(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(str(value))
    field.press("Enter")
    settled(page)


def choose(page, label, option):
    wanted = page.get_by_role("option", name=option, exact=True)
    for attempts_left in (2, 1, 0):  # the list closes if the page is still moving
        page.get_by_role("combobox", name=label).click()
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
    page.get_by_role("tab", name=name).click()
    settled(page)


def press(page, name):
    page.get_by_role("button", name=name).last.click()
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
