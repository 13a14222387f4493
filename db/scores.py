"""Perplexities, keyed by scorer, source and exact text."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass

from .connection import Row, change, insert_many, rows, writing

Pair = tuple[str, str]  # source, text


@dataclass(frozen=True)
class StoredScorer:
    id: int
    corpus_id: int
    model: str
    kind: str
    revision: str
    precision: str


def _key(pair: Pair) -> str:
    return hashlib.blake2b(f"{len(pair[0])}:{pair[0]}{pair[1]}".encode(), digest_size=16).hexdigest()


def scorers(corpus_id: int) -> list[StoredScorer]:
    """Oldest first."""
    return [StoredScorer(**found) for found in rows("SELECT * FROM scorers WHERE corpus_id = ? ORDER BY id", corpus_id)]


def ensure_scorer(corpus_id: int, model: str, kind: str, revision: str, precision: str) -> StoredScorer:
    identity = {"corpus_id": corpus_id, "model": model, "kind": kind, "revision": revision, "precision": precision}
    insert_many("scorers", [identity], "ON CONFLICT DO NOTHING")
    return next(scorer for scorer in scorers(corpus_id) if identity.items() <= vars(scorer).items())


def add(scorer: StoredScorer, scores: dict[Pair, Row]) -> None:
    records = [
        {
            **score,
            "scorer_id": scorer.id,
            "text_key": _key(pair),
            "pieces": json.dumps(score["pieces"]),
            "log_probabilities": json.dumps(score["log_probabilities"]),
        }
        for pair, score in scores.items()
    ]
    with writing():
        insert_many("scores", records, "ON CONFLICT DO NOTHING")
        change("UPDATE studies SET revision = revision + 1 WHERE corpus_id = ?", scorer.corpus_id)


def _select(columns: str, scorer: StoredScorer, pairs: Iterable[Pair]) -> dict[Pair, Row]:
    by_key = {_key(pair): pair for pair in pairs}
    sql = f"SELECT text_key, {columns} FROM scores WHERE scorer_id = ? AND text_key IN (SELECT value FROM json_each(?))"
    return {by_key[found.pop("text_key")]: found for found in rows(sql, scorer.id, json.dumps(list(by_key)))}


def perplexities(scorer: StoredScorer, pairs: Iterable[Pair]) -> dict[Pair, float | None]:
    """None for a text that could not be scored; absent for one not yet tried."""
    return {pair: found["perplexity"] for pair, found in _select("perplexity", scorer, pairs).items()}


def details(scorer: StoredScorer, pairs: Iterable[Pair]) -> dict[Pair, Row]:
    found = _select("perplexity, unscored, words, unknown_tokens, pieces, log_probabilities", scorer, pairs)
    return {
        pair: score | {name: json.loads(score[name]) for name in ("pieces", "log_probabilities")}
        for pair, score in found.items()
    }


def version(corpus_id: int) -> tuple[int, ...]:
    """Changes whenever a score or a scorer is added."""
    sql = "SELECT (SELECT count(*) FROM scores WHERE scorer_id = id) AS n FROM scorers WHERE corpus_id = ? ORDER BY id"
    return tuple(found["n"] for found in rows(sql, corpus_id))
