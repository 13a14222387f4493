"""Models behind an OpenAI-compatible server. Each goes by `SERVER:MODEL` wherever a model is asked for."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from translab.db import servers, tuned_models
from translab.db.connection import writing
from translab.db.servers import OfferedModels, StoredServer, everything
from translab.engine import InputError, ModelError
from translab.engine.models.catalogue import Recommendation
from translab.engine.phrases import counted, listed

if TYPE_CHECKING:
    from translab.engine.served import Abilities, Server

__all__ = ["StoredServer", "everything"]

WORKS = {"translate": "Translating", "continue": "Editor and simulation", "ppl_nmt": "PPL_NMT", "ppl_llm": "PPL_LLM"}
TRIED_UNASKED = 5  # a try costs a few requests, and a hosted API lists hundreds of models
_NAME = r"[\w.-]{2,40}"  # one letter would be a drive on Windows


class Served(NamedTuple):
    server: Server
    model: str
    abilities: Abilities


def is_served(model: str) -> bool:
    return bool(re.match(f"{_NAME}:(?!//)", model)) and model not in tuned_models.everything()


def get(name: str) -> StoredServer:
    if stored := everything().get(name):
        return stored
    # Not an InputError, whose advice a guest would see.
    raise ModelError(f"There is no server named {name}. Add it on the Servers page, or with translab servers add.")


def _reached(stored: StoredServer) -> Server:
    from translab.engine.served import Server

    return Server(stored.name, stored.url, stored.key_variable, stored.concurrency)


def add(name: str, url: str, key_variable: str = "", concurrency: int = 4, models: Sequence[str] = ()) -> StoredServer:
    """Nothing is stored unless the server answers. Adding the same one again changes its key and concurrency."""
    from translab.engine.served import Server, discover

    if not re.fullmatch(_NAME, name := name.strip()):
        raise InputError("A server needs a name of 2 to 40 letters, digits, dots or hyphens, with no spaces.")
    server, offered = discover(Server(name, url.strip(), key_variable.strip(), concurrency))
    tried = _tried(server, offered, models or (offered if len(offered) <= TRIED_UNASKED else ()))
    with writing():
        if (known := everything().get(name)) and known.url != server.url:
            raise InputError(f"There is already a server named {name}, at {known.url}. Choose another name.")
        server_id = known.id if known else servers.add(name, server.url, server.key_variable, concurrency)
        servers.set_access(server_id, server.key_variable, concurrency)
        return _record(name, server_id, offered, tried)


def try_again(stored: StoredServer, models: Sequence[str] = ()) -> StoredServer:
    """List its models afresh, and try the named ones, or else those that were tried before."""
    from translab.engine.served import discover

    server, offered = discover(_reached(_current(stored.name, stored.id)))
    before = [model for model in offered if stored.models.get(model) or len(offered) <= TRIED_UNASKED]
    return _record(stored.name, stored.id, offered, _tried(server, offered, models or before))


def _current(name: str, server_id: int) -> StoredServer:
    if (stored := get(name)).id != server_id:
        raise InputError(f"The server {name} has been replaced by another of that name.")
    return stored


def _tried(server: Server, offered: Sequence[str], models: Sequence[str]) -> OfferedModels:
    from translab.engine.served import probe

    if unknown := [model for model in models if model not in offered]:
        raise InputError(f"{server.name} has no model named {unknown[0]}. It has: {listed(list(offered)) or 'none'}.")
    return {model: probe(server, model).stored() for model in models}


def _record(name: str, server_id: int, offered: Sequence[str], tried: OfferedModels) -> StoredServer:
    with writing():
        known = _current(name, server_id).models | tried
        servers.set_models(server_id, {model: known.get(model) for model in offered})
        return get(name)


def remove(stored: StoredServer) -> None:
    """What its models have made stays."""
    servers.delete(stored.id)


def served(name: str) -> Served:
    """A model that was never tried is tried now."""
    from translab.engine.served import Abilities

    server, _, model = name.partition(":")
    stored = get(server)
    found = stored.models.get(model) or try_again(stored, [model]).models[model]
    return Served(_reached(stored), model, Abilities.of(found or {}))


def refusals(stored: StoredServer) -> dict[str, dict[str, str | None]]:
    """For each model that was tried and each kind of work: why it cannot do it, or None."""
    from translab.engine.served import Abilities

    tried = {model: Abilities.of(found) for model, found in stored.models.items() if found}
    return {model: {work: can.refusal(work) for work in WORKS} for model, can in tried.items()}


def describe(stored: StoredServer) -> str:
    tried = sum(map(bool, stored.models.values()))
    rest = f" {tried or 'None'} of them {'has' if tried < 2 else 'have'} been tried." * (tried < len(stored.models))
    return f"{stored.name} offers {counted(len(stored.models), 'model')}.{rest}"


def host(model: str) -> str | None:
    """Where a model's texts are sent, if it is a served one."""
    stored = everything().get(model.partition(":")[0]) if is_served(model) else None
    return urlsplit(stored.url).netloc if stored else None


def recommend(work: str) -> list[Recommendation]:
    return [
        Recommendation(f"{stored.name}:{model}", None, "under its server's terms", f"Served by {stored.name}")
        for stored in everything().values()
        for model, reasons in refusals(stored).items()
        if not reasons[work]
    ]
