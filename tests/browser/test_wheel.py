import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

from playwright.sync_api import expect

from tests.server import ROOT, Server

from .actions import advance_to, press

SHIPPED = ("cli.py", "streamlit_app.py", ".streamlit", "commands", "db", "engine", "pages", "workflows")


def test_the_wheel_serves_from_outside_the_checkout(tmp_path, browser):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", "build", "__pycache__", "*.egg-info", ".*_cache")
    )
    expected = {
        f"translab/{path.relative_to(source).as_posix()}"
        for path in source.rglob("*")
        if path.is_file() and path.relative_to(source).parts[0] in SHIPPED
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source],
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected
    shutil.rmtree(source)

    # The new environment borrows this one's libraries, but not its link to the checkout.
    environment = tmp_path / "environment"
    venv.create(environment)
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pip",
            "--python",
            environment / "bin/python",
            "install",
            "--no-deps",
            "--no-index",
            wheel,
        ],
        check=True,
        capture_output=True,
    )
    (next(environment.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    with (
        Server(tmp_path, (environment / "bin/translab", "serve", "--port")) as server,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(server.sign_in_link)
        expect(page.get_by_role("button", name="Load the demo")).to_have_css("background-color", "rgb(11, 99, 165)")
        press(page, "Load the demo")
        page.goto(page.get_by_role("link", name="Take the survey").first.get_attribute("href"))
        advance_to(page, "item-2")
        page.goto(f"{server.url}/playground")
        expect(page.locator(".ghost")).to_contain_text("Brücke", timeout=180_000)
