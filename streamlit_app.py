"""Builds the app: routes, roles and navigation. Run it with `translab serve` or `streamlit run streamlit_app.py`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware

from translab.pages.routes import editor, modules, signin, survey, survey_page
from translab.pages.routes.guard import Guard
from translab.pages.routes.stream import DiscreetStream
from translab.pages.widgets import actions, downloads, forms, frame
from translab.studies.kinds import all_kinds
from translab.workflows.server import access, serving

RESEARCHER_PAGES = (
    ("overview", "Overview", "home"),
    ("corpora", "Corpora", "library_books"),
    ("new_study", "New study", "add_circle"),
    ("studies", "Studies", "groups"),
    ("results", "Results", "monitoring"),
    ("analyze", "Analyse a file", "upload_file"),
    ("playground", "Playground", "edit_note"),
    ("simulation", "Simulation", "smart_toy"),
    ("fine_tuning", "Fine-tuning", "model_training"),
    ("servers", "Servers", "dns"),
)


def main() -> None:
    # First, or the browser fetches each page's icon from Google to use as the tab's.
    st.set_page_config(page_icon=frame.ICON)
    path = urlsplit(st.context.url or "").path.strip("/")
    if path == "guest" or path in all_kinds():
        # A survey that was opened under 0.4 or earlier still has a session, and would lose its address.
        own = st.Page("pages/guest.py" if path == "guest" else lambda: None, title="Translab", url_path=path)
        st.navigation([st.Page(frame.signed_out, default=True), own], position="hidden").run()
        return
    signed_in = frame.is_researcher()
    pages = [
        st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", default=name == "overview")
        for name, title, icon in RESEARCHER_PAGES
    ]
    page = st.navigation(pages, position="sidebar" if signed_in else "hidden")
    st.set_page_config(
        page_title=f"{page.title} · Translab" if signed_in else "Translab", page_icon=frame.ICON, layout="wide"
    )
    frame.apply_style()
    if not signed_in:
        frame.signed_out()
        return
    frame.sidebar()
    with frame.errors_as_messages(), suppress(frame.EndOfPage):
        forms.keep_drafts()
        actions.report(page.url_path)
        page.run()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    downloads.keep_until_fetched()
    modules.publish_views()
    access.remember_address(st.get_option("server.address") or "127.0.0.1", st.get_option("server.port"))
    print(
        "\nTranslab is running. Sign in as the researcher with this link, "
        f"which works once:\n\n  {access.sign_in_link()}\n"
    )
    sys.stdout.flush()
    try:
        with serving.running():
            yield
    finally:
        await editor.model.stop()


# A callable, not a script: Streamlit would otherwise serve pages/x.py at /x on a cold server, without `main`.
app = st.App(
    main,
    routes=[*signin.routes, *modules.routes, *survey.routes, *survey_page.routes, *editor.routes],
    middleware=[Middleware(Guard), Middleware(DiscreetStream)],
    lifespan=lifespan,
)
