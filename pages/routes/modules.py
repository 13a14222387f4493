"""The browser's code, at its paths in the repository, so that relative imports work as they do on disk.

It is public: participants and guests are not signed in.
"""

import hashlib
import json
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from translab.studies.kinds import all_kinds

_TYPES = {".js": "text/javascript", ".css": "text/css"}
_IMPORTED = re.compile(r'^(?:import|export)\b(?:[^;"]*\bfrom)? "(\.[^"]+)";', re.MULTILINE)

_COMPONENTS = "pages/components"
_folders = {_COMPONENTS: Path(__file__).parents[1] / "components"}


_imports_in = cache(_IMPORTED.findall)


@dataclass(frozen=True)
class Release:
    """Read once, so that files replaced under a running server cannot mix with those already sent."""

    version: str
    files: Mapping[str, str]

    def needed_by(self, entries: Iterable[str]) -> list[str]:
        """These modules and all that they import."""
        found = list(entries)
        for path in found:
            for relative in _imports_in(self.files[path]):
                if (imported := posixpath.normpath(f"{path}/../{relative}")) not in found:
                    found.append(imported)
        return found


def publish(path: str, folder: Path) -> None:
    """Serve the scripts and style sheets under `folder`, wherever it is, as if it were `path` in the repository."""
    if _folders.get(path) != folder:
        _folders[path] = folder
        release.cache_clear()


@cache
def release() -> Release:
    files = {
        f"{path}/{file.relative_to(folder).as_posix()}": file.read_text(encoding="utf-8")
        for path, folder in _folders.items()
        for suffix in _TYPES
        for file in folder.rglob(f"*{suffix}")
    }
    return Release(hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:16], files)


def loader() -> str:
    return release().files[f"{_COMPONENTS}/loader.js"]


def _kind_path(kind: str) -> str:
    return f"studies/kinds/{all_kinds()[kind].folder.name}"


def publish_views() -> None:
    """Before any page is drawn, since the modules' version depends on them."""
    for name, kind in all_kinds().items():
        publish(_kind_path(name), kind.folder)


def _view_of(kind: str) -> list[str]:
    paths = (f"{_kind_path(kind)}/view.{suffix}" for suffix in ("js", "css"))
    return [path for path in paths if path in release().files]


def survey(setup: Mapping[str, Any]) -> dict[str, object]:
    """The editor's styles go apart, since it gets a shadow root of its own."""
    sheets = (release().files[f"{_COMPONENTS}/{name}.css"] for name in ("base", "editor/style"))
    editor = {"editor": setup["editor"] | {"css": "\n".join(sheets)}} if "editor" in setup else {}
    return component("survey", {**setup, **editor}, _view_of(setup["kind"]))


def component(name: str, settings: Mapping[str, object], extras: Sequence[str] = ()) -> dict[str, object]:
    """What the loader needs to call the default export of a component's `main.js` with `settings` and the `extras`.

    `extras` are paths in the repository. Style sheets among them join the component's own, as the setting `css`.
    """
    now = release()
    paths = [f"{_COMPONENTS}/base.css", f"{_COMPONENTS}/{name}/style.css", f"{_COMPONENTS}/{name}/main.js", *extras]
    entries = [path for path in paths if path.endswith(".js")]
    css = "\n".join(now.files[path] for path in paths if path.endswith(".css"))
    code = {"version": now.version, "entries": entries, "files": now.needed_by(entries)}
    return {"code": code, "settings": {"css": css, **settings}}


async def send(request: Request) -> Response:
    current, path = release(), request.path_params["path"]
    # The loader adds "-1", "-2" and so on when it tries again.
    if request.path_params["version"].partition("-")[0] != current.version:
        return PlainTextResponse("Translab was upgraded. Reload the page.", 410, {"Cache-Control": "no-store"})
    if path not in current.files:
        return PlainTextResponse("There is no such module.", 404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(current.files[path], headers=headers, media_type=_TYPES[posixpath.splitext(path)[1]])


routes = [Route("/modules/{version}/{path:path}", send)]
