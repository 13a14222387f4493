"""The page that a participant's link opens. It needs no Streamlit session, so a crowd costs the server little."""

import html
import json
import logging
from base64 import b64encode
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from translab.pages.routes import modules
from translab.studies import wording
from translab.studies.kinds import all_kinds
from translab.workflows.errors import USER_ERRORS
from translab.workflows.studies import survey, survey_setup

_PAGE = Template(Path(__file__).with_name("survey.html").read_text(encoding="utf-8"))
_ICON = b64encode((Path(__file__).parents[1] / "widgets" / "icon.svg").read_bytes()).decode()


def _page(title: str, language: str, body: str, status: int = 200, **headers: str) -> Response:
    text = _PAGE.substitute(title=html.escape(title), language=html.escape(language), icon=_ICON, body=body)
    return HTMLResponse(text, status, {"Cache-Control": "no-store", **headers})


def _notice(name: str, status: int, **headers: str) -> Response:
    text = html.escape(wording.strings(wording.SHARED, "en")["screen"][name])
    return _page("Translab", "en", f"<main><h1>{text}</h1></main>", status, **headers)


def show(request: Request) -> Response:
    try:
        study = survey.find_study(request.query_params.get("study", ""))
    except USER_ERRORS as error:
        logging.getLogger("translab").error("A participant's page failed: %s", error)
        return _notice("loading", 503, Refresh="5")
    if study is None:
        return _notice("invalid", 404)
    setup = survey_setup.setup(study)
    data = json.dumps(modules.survey(setup)).replace("<", r"\u003c")
    script = (
        f"{modules.loader()}\nstart({{ data: JSON.parse(document.scripts[0].text), parentElement: document.body }});"
    )
    body = f'<script type="application/json">{data}</script><script type="module">{script}</script>'
    return _page(setup["title"], setup["language"], body)


routes = [Route(f"/{kind}{end}", show) for kind in all_kinds() for end in ("", "/")]
