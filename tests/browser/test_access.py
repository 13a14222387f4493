import json
import re
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlencode

import httpx
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.browser.actions import (
    PATIENCE,
    advance_to,
    download,
    open_page,
    open_tab,
    press,
    record_frames,
    settled,
    sign_in,
)
from tests.engine import tiny
from tests.participants import Person, launch, make_corpus
from tests.programs import program
from tests.server import ROOT, Server, free_port, until
from translab.db.connection import connect as database
from translab.engine.imt.effort import Effort
from translab.workflows import demo, studies
from translab.workflows.editor import guests
from translab.workflows.server import access

BY_LINK = {"guest"}
RESEARCHER_PAGES = sorted({path.stem for path in (ROOT / "pages").glob("[a-z]*.py")} - BY_LINK)
ROLES = ("stranger", "participant", "guest", "researcher")
# Who gets through to each route. Every download is under /media.
ROUTES = {
    "/signin": set(),  # without a fresh link
    "/api/survey": {"participant"},
    "/api/survey/withdraw": {"participant"},
    "/api/editor": {"guest", "researcher"},
    "/api/survey/model": set(),  # without a sentence open in a mode that has the model
    "/media": {"researcher"},
    "/_stcore/metrics": {"researcher"},
    "/_stcore/upload_file": {"researcher"},
}
# Loaded by the server and by every process that it starts.
WATCH_CONNECTIONS = """
import sys
def note(event, details):
    address = details[1] if event == "socket.connect" else details if event == "socket.getaddrinfo" else None
    if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost", "::1"):
        print("OUTSIDE", address, file=sys.stderr, flush=True)
sys.addaudithook(note)
"""


def test_the_list_of_routes_is_complete():
    from translab.pages.routes import editor, signin, survey

    assert {route.path for module in (editor, signin, survey) for route in module.routes} <= ROUTES.keys()
    assert {path.stem for path in (ROOT / "pages/routes").glob("[a-z]*.py")} == {
        "editor",
        "guard",
        "modules",  # public; tests/pages/test_modules.py shows that it serves only the browser's code
        "signin",
        "stream",
        "survey",
        "survey_page",  # only with a study's link
    }


def test_every_door_with_every_role_on_a_cold_server(visitor, tmp_path, monkeypatch):
    monkeypatch.setenv("TRANSLAB_DB", str(tmp_path / "translab.db"))  # its own, so that no other test depends on this
    study, model = demo.add()[0], str(tiny.save("flan", tmp_path))
    (tmp_path / "sitecustomize.py").write_text(WATCH_CONNECTIONS)
    # The plain Streamlit command, from another folder; its first request is a stranger's, for a page.
    command = (sys.executable, "-m", "streamlit", "run", str(ROOT / "streamlit_app.py"), "--server.port")
    with Server(tmp_path, command, PYTHONPATH=str(tmp_path)) as cold:
        guest_link, person = guests.invite(guests.Terms([model], "en", "de"), 1), Person(study)
        person.join()
        keys = {"stranger": "x" * 32, "participant": person.identity["token"], "guest": guest_link.split("=")[1]}
        entrances = {"participant": studies.link(study), "guest": guest_link}
        pages, requested = {}, []
        for role in ROLES:
            page, traffic = pages.setdefault(role, visitor(None)), []
            page.on("request", lambda request: requested.append(request.url))
            if role in entrances:
                page.goto(entrances[role])
                expect(page.locator("[data-step=consent], .typing, .tl.info").first).to_be_visible()
            if role == "researcher":
                sign_in(page, cold.sign_in_link)
            record_frames(page, traffic)
            for name in ["results", *RESEARCHER_PAGES]:
                query = {"study": study.name, "key": keys.get(role, ""), "model": model}
                page.goto(str(httpx.URL(f"{cold.url}/{name.replace('overview', '')}", params=query)))
                shown = (
                    page.get_by_role("button", name="Sign out")
                    if role == "researcher"
                    else page.get_by_text("translab signin")
                )
                expect(shown).to_be_attached()
                if role == "researcher":
                    settled(page)  # the sidebar is there before the page
            assert any(
                b"t5-small" in frame or b"judgments" in frame for frame in traffic if isinstance(frame, bytes)
            ) == (role == "researcher")
            assert not any(str(ROOT).encode() in frame for frame in traffic if isinstance(frame, bytes))
        for path in ("identify?study=", "best-worst?study=", "guest?key="):
            pages["stranger"].goto(f"{cold.url}/{path}{keys['stranger']}")
            expect(pages["stranger"].get_by_role("heading", name=re.compile("link"))).to_be_visible()

        researcher = pages["researcher"]
        open_page(researcher, "Results")
        open_tab(researcher, "Export")
        files = [download(researcher, name).url for name in ("Judgments", "Participants", "Report (HTML)")]
        open_page(researcher, "Corpora")
        press(researcher, "Export")
        files.append(download(researcher, "TMX").url)
        assert all(url.startswith(f"{cold.url}/media/") for url in files)
        keys["researcher"] = next(
            one["value"] for one in researcher.context.cookies() if one["name"] == access.cookie_name()
        )
        dump = "\n".join(database().conn.iterdump())
        assert not any(key in dump for key in keys.values())

        for role in ROLES:
            assert passable(cold, keys[role], study, model, files[-1]) == {
                path for path in ROUTES if role in ROUTES[path]
            }
        press(researcher, "Sign out")
        expect(researcher.get_by_text("translab signin")).to_be_attached()
        assert passable(cold, keys["researcher"], study, model, files[-1]) == set()
        assert [url for url in requested if not url.startswith((cold.url, "blob:", "data:"))] == []
        assert "OUTSIDE" not in cold.log.read_text()


def passable(server, key, study, model, file):
    """The routes that serve someone who offers their secret wherever a secret is asked for."""
    cookie, visit = {"Cookie": f"{access.cookie_name()}={key}"}, {"study": study.link_key, "token": key}
    with httpx.Client(base_url=server.url, headers=cookie, trust_env=False, timeout=90) as client:
        people = database()["participants"].count
        results = {
            "/signin": "set-cookie" in client.post("/signin", params={"token": key}).headers,
            "/api/survey": bool(client.post("/api/survey", json=visit).json()["answered"]),
            "/api/survey/withdraw": client.post("/api/survey/withdraw", json=visit)
            and database()["participants"].count < people,
            "/media": client.get(file).text != "Sign in first.",
            "/_stcore/metrics": client.get("/_stcore/metrics").is_success,
            "/_stcore/upload_file": client.put("/_stcore/upload_file/a/b").text != "Sign in first.",
            "/api/survey/model": model_reply(server, visit, cookie),
            "/api/editor": any(editor_reply(server, query, cookie, model) for query in ("", f"?key={key}")),
        }
    return {path for path, passed in results.items() if passed}


def model_reply(server, visit, headers):
    address = f"ws://127.0.0.1:{server.port}/api/survey/model?{urlencode({'visit': json.dumps(visit)})}"
    with suppress(ConnectionClosed), connect(address, proxy=None, additional_headers=headers, open_timeout=90) as line:
        line.send(json.dumps({"id": 1, "action": "suggest", "step": "item-1"}))
        return line.recv(90)


def editor_reply(server, query, headers, model, changed=None, **options):
    message = {
        "id": 1,
        "action": "accepted",
        "counts": {"sentence_key": "a" * 32, "protocol": "segment"} | dict.fromkeys(Effort._fields, 1),
        "model": model,
        "source_lang": "en",
        "target_lang": "de",
    }
    try:
        with connect(
            f"ws://127.0.0.1:{server.port}/api/editor{query}",
            proxy=None,
            open_timeout=90,
            additional_headers=headers,
            **options,
        ) as line:
            line.send(json.dumps(message | (changed or {})))
            return json.loads(line.recv())
    except InvalidStatus, ConnectionClosed:
        return None


def test_a_guest_link_s_limits(server, tmp_path):
    allowed = str(tmp_path)
    make_corpus("private")
    query = "?" + guests.invite(guests.Terms([allowed], "en", "de", per_minute=5), 1).split("?")[1]
    assert editor_reply(server, query, {}, allowed, origin="http://localhost:1") is None
    for action in ("lookup", "from corpus", "to corpus"):
        asked = {"action": action, "corpus": "private", "source": "This", "first": 1, "sentences": [["a", "b"]]}
        assert editor_reply(server, query, {}, allowed, asked)["error"] == "Guests have no corpora."
    assert "does not include that model" in editor_reply(server, query, {}, "other")["error"]
    assert editor_reply(server, query, {}, allowed) == {"id": 1, "done": True}
    assert 0 < editor_reply(server, query, {}, allowed)["wait"] <= 60


def test_one_participant_s_link_gives_nothing_of_another_s(server):
    make_corpus("apart")
    study = launch(corpus="apart", access="personal")
    first, second = (Person(study, re.split("[=#]", link)[-1]) for link in studies.personal_links(study, 2).values())
    first.finish()
    assert second.send()["answered"] == []
    second.withdraw()
    assert first.send()["status"] == "done"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_documented_proxy_serves_the_public(browser, tmp_path, monkeypatch):
    nginx = program("nginx")
    port = free_port()
    public = f"https://study.localhost:{port}"
    subject = ("-subj", "/CN=study.localhost", "-keyout", tmp_path / "privkey.pem", "-out", tmp_path / "fullchain.pem")
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject], check=True, capture_output=True
    )
    with (
        Server(tmp_path, TRANSLAB_PUBLIC_URL=public) as server,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.DOTALL)[1]
        for old, new in (
            ("listen 443", f"listen 127.0.0.1:{port}"),
            (":8501", f":{server.port}"),
            ("/etc/letsencrypt/live/study.example.org", tmp_path),
        ):
            recipe = recipe.replace(old, str(new))
        scratch = "".join(
            f"{kind}_temp_path {tmp_path};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {scratch} {recipe} }}"
        )
        with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                until(lambda: is_listening(port))
                context.set_default_timeout(PATIENCE)
                monkeypatch.setenv("TRANSLAB_DB", str(server.database))
                link = studies.link(demo.add()[0])
                assert link.startswith(f"{public}/identify")
                page = context.new_page()
                sign_in(page, server.sign_in_link)
                expect(page.get_by_role("link", name="Take the survey").first).to_have_attribute(
                    "href", re.compile(public)
                )
                assert all(one["secure"] for one in context.cookies() if one["name"] == access.cookie_name())
                open_page(page, "Corpora")
                page.get_by_text("Import a corpus").click()
                page.locator("input[type=file]").set_input_files(
                    {"name": "a.csv", "mimeType": "text/csv", "buffer": b"source,ref\n" + b"a,b\n" * 300_000}
                )
                expect(page.get_by_text("300,000 entries")).to_be_visible()
                page.goto(guests.invite(guests.Terms([str(tiny.save("flan", tmp_path))], "en", "de"), 1))
                expect(page.locator(".ghost")).not_to_be_empty(timeout=180_000)
                page.goto(link)
                advance_to(page, "item-2")
            finally:
                proxy.terminate()


def test_a_sign_in_link_works_once_and_a_preview_does_not_spend_it(visitor, monkeypatch):
    link = access.sign_in_link()
    for method in ("HEAD", "GET"):
        preview = httpx.request(method, link, trust_env=False, timeout=90)
        assert (preview.status_code, "set-cookie" in preview.headers) == (200, False)
    page = visitor(link)
    assert page.context.cookies() == []
    page.get_by_role("button", name="Sign in").dblclick()
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()
    expect(visitor(link).get_by_text("has been used or has expired")).to_be_visible()
    monkeypatch.setattr(access, "LINK_SECONDS", -1)
    assert "set-cookie" not in httpx.post(access.sign_in_link(), trust_env=False, timeout=90).headers


def test_the_websocket_tells_a_stranger_nothing_of_the_machine(server):
    address, frames = f"ws://127.0.0.1:{server.port}/_stcore/stream", []
    with connect(address, proxy=None, open_timeout=90, subprotocols=["streamlit"]) as line:
        line.send(BackMsg(load_git_info=True).SerializeToString())
        line.send(BackMsg(rerun_script={}).SerializeToString())
        while not frames or not frames[-1].HasField("script_finished"):
            frames.append(ForwardMsg.FromString(line.recv()))
    assert "translab signin" in str(frames)
    assert not re.search(f"{re.escape(str(ROOT))}|git_info|installation_id|python_version", str(frames))


def test_other_hosts_and_oversized_requests_are_refused(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        assert client.get("/", headers={"Host": "other.example"}).status_code == 403
        assert client.post("/api/survey", json={}, headers={"Origin": "http://other.example"}).status_code == 403
        assert client.post("/api/survey", content=b"{").status_code == 422
        assert client.post("/api/survey", content=b" " * 4_000_001).status_code == 413
