import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from playwright.sync_api import expect

from tests.browser.actions import advance_to, load_model, press, sign_in
from tests.server import ROOT, Server

SHIPPED = {path.name for path in ROOT.glob("*.py")} | {path.parent.name for path in ROOT.glob("*/__init__.py")}
SHIPPED = SHIPPED - {"benchmarks", "scripts", "tests"} | {".streamlit"}


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


def wheel_of(source):
    files = (path.relative_to(source) for path in source.rglob("*") if path.is_file())
    expected = {f"translab/{path.as_posix()}" for path in files if path.parts[0] in SHIPPED}
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
    (wheel,) = source.glob("dist/*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected
    return wheel


def git_url_of(source):
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All"],
    ):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


def lend_declared_libraries(site):
    """Links to this environment's copies, to save the download. Whatever Translab does not declare is absent."""
    waiting = [
        Requirement(text) for text in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    ]
    seen, names = set(), set()
    while waiting:
        wanted = waiting.pop()
        if (key := (wanted.name, *wanted.extras)) not in seen:
            seen.add(key)
            names |= {file.parts[0] for file in distribution(wanted.name).files}
            for need in map(Requirement, distribution(wanted.name).requires or ()):
                if not need.marker or any(need.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                    waiting.append(need)
    for name in names - {"..", "__pycache__"}:
        (site / name).symlink_to(Path(sysconfig.get_path("purelib"), name))


@pytest.mark.parametrize("package", [wheel_of, pytest.param(git_url_of, marks=pytest.mark.long)])
def test_an_installation_serves_from_outside_the_checkout(tmp_path, browser, package):
    source, environment = tmp_path / "source", tmp_path / "environment"
    ignored = shutil.ignore_patterns(".venv", ".git", "build", "dist", "__pycache__", "*.egg-info", ".*_cache")
    shutil.copytree(ROOT, source, ignore=ignored)
    venv.create(environment)
    run(sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "--no-deps", package(source))
    shutil.rmtree(source)
    lend_declared_libraries(next(environment.glob("lib/*/site-packages")))
    with (
        Server(tmp_path, (environment / "bin/translab", "serve", "--port")) as server,
        browser.new_context() as context,
    ):
        page = context.new_page()
        assert page.request.get(f"{server.url}/_stcore/metrics").status == 403
        sign_in(page, server.sign_in_link)
        expect(page.get_by_role("button", name="Load the demo")).to_have_css("background-color", "rgb(11, 99, 165)")
        press(page, "Load the demo")
        surveys = page.get_by_role("link", name="Take the survey")
        expect(surveys).to_have_count(3)
        for link in [survey.get_attribute("href") for survey in surveys.all()]:
            page.goto(link)
            advance_to(page, "item-1" if "/translate?" in link else "item-2")
        page.goto(f"{server.url}/playground")
        load_model(page)
        expect(page.locator(".ghost")).to_contain_text("Brücke", timeout=180_000)
