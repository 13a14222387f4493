import sys

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.server import ROOT, Server
from workflows import access, demo

from .actions import download, open_page, open_tab, press

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("[a-z]*.py"))


def test_a_cold_server_shows_a_stranger_nothing(visitor, server):
    demo.add()
    # The plain Streamlit command, from another folder; its first request is for a page.
    with Server(
        server.folder, (sys.executable, "-m", "streamlit", "run", str(ROOT / "streamlit_app.py"), "--server.port")
    ) as cold:
        page, traffic = visitor(None), []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: traffic.append(frame)))
        for name in ["results", *PAGES]:
            page.goto(f"{cold.url}/{name}?study=Demo: human or machine")
            expect(page.get_by_text("whole link that you were")).to_be_attached()
        assert traffic
        assert not any(b"t5-small" in frame or b"judgments" in frame for frame in traffic)
    access.remember_address("127.0.0.1", server.port)


def test_downloads_and_the_model_need_the_researcher(researcher, server):
    open_page(researcher, "Results")
    open_tab(researcher, "Export")
    file = download(researcher, "Judgments")
    assert "/media/" in file.url
    assert file.path().read_text(encoding="utf-8-sig").startswith("participant,")
    assert researcher.request.get(file.url).ok
    for url in (file.url, f"{server.url}/_stcore/metrics"):
        assert httpx.get(url, trust_env=False).status_code == 403

    cookie = {"Cookie": "; ".join(f"{one['name']}={one['value']}" for one in researcher.context.cookies())}
    editor = f"ws://127.0.0.1:{server.port}/api/editor"
    for options in ({}, {"additional_headers": cookie, "origin": "http://localhost:1"}):
        with pytest.raises(InvalidStatus):
            connect(editor, proxy=None, **options)
    with connect(editor, proxy=None, additional_headers=cookie) as socket:
        socket.send("{}")
        assert "not valid" in socket.recv()

    press(researcher, "Sign out")
    expect(researcher.get_by_text("translab signin")).to_be_visible()
    assert httpx.get(file.url, headers=cookie, trust_env=False).status_code == 403


def test_a_sign_in_link_works_once(visitor, monkeypatch):
    link = access.sign_in_link()
    expect(visitor(link).get_by_role("heading", name="Overview")).to_be_visible()
    expect(visitor(link).get_by_text("has been used or has expired")).to_be_visible()
    monkeypatch.setattr(access, "LINK_SECONDS", -1)
    assert "set-cookie" not in httpx.get(access.sign_in_link(), trust_env=False).headers


def test_other_hosts_and_oversized_requests_are_refused(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/", headers={"Host": "other.example"}).status_code == 403
        assert client.post("/api/survey", json={}, headers={"Origin": "http://other.example"}).status_code == 403
        assert client.post("/api/survey", content=b"{").status_code == 422
        assert client.post("/api/survey", content=b" " * 4_000_001).status_code == 413
