"""The playground's guest links, and the effort of the people who use its editor."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from translab.db.connection import change, insert, tuples
from translab.records import PeopleEffort


class StoredLink(TypedDict):
    id: int
    terms: Mapping[str, Any]  # as they were given to `add_link`
    expires_at: float


def add_link(token_hash: str, terms: Mapping[str, object], seconds: float) -> None:
    insert("guest_links", token_hash=token_hash, terms=json.dumps(terms), expires_at=time.time() + seconds)


def links(token_hash: str | None = None) -> list[StoredLink]:
    """Those that still work, or the one of them with this hash."""
    sql = "SELECT id, terms, expires_at FROM guest_links WHERE expires_at > ? AND token_hash = coalesce(?, token_hash)"
    return [
        StoredLink(id=link_id, terms=json.loads(terms), expires_at=expires_at)
        for link_id, terms, expires_at in tuples(sql, time.time(), token_hash)
    ]


def delete_link(link_id: int) -> bool:
    return bool(change("DELETE FROM guest_links WHERE id = ?", link_id))


def set_effort(effort: Mapping[str, str | int]) -> None:
    """A sentence that is accepted again replaces its earlier counts."""
    marks = ", ".join("?" * len(effort))
    change(f"INSERT OR REPLACE INTO editor_efforts ({', '.join(effort)}) VALUES ({marks})", *effort.values())


def discard_efforts(sentence_keys: Sequence[str]) -> None:
    change(
        "DELETE FROM editor_efforts WHERE sentence_key IN (SELECT value FROM json_each(?))", json.dumps(sentence_keys)
    )


def delete_efforts(source_lang: str, target_lang: str, group: PeopleEffort) -> None:
    sql = "DELETE FROM editor_efforts WHERE (source_lang, target_lang, model, protocol, guest) = (?, ?, ?, ?, ?)"
    change(sql, source_lang, target_lang, group["model"], group["protocol"], group["guest"])


def efforts(source_lang: str, target_lang: str) -> list[PeopleEffort]:
    found = tuples(
        "SELECT model, protocol, guest, count(*), "
        "sum(word_strokes), sum(mouse_actions), sum(keystrokes), sum(words), sum(characters) "
        "FROM editor_efforts WHERE source_lang = ? AND target_lang = ? GROUP BY model, protocol, guest",
        source_lang,
        target_lang,
    )
    return [
        PeopleEffort(model=model, protocol=protocol, guest=bool(guest), sentences=sentences, effort=effort)
        for model, protocol, guest, sentences, *effort in found
    ]
