"""Which corpora hold the translations of a study's participants."""

import json

from translab.db.connection import insert, tuples
from translab.records import Origin


def add(corpus_id: int, study_id: int, origin: Origin) -> None:
    insert("corpus_origins", corpus_id=corpus_id, study_id=study_id, content=json.dumps(origin))


def of_corpus(corpus_id: int) -> Origin | None:
    found = tuples("SELECT content FROM corpus_origins WHERE corpus_id = ?", corpus_id)
    return json.loads(found[0][0]) if found else None


def corpora_from(study_id: int) -> list[int]:
    """The newest first."""
    sql = """SELECT id FROM corpus_origins JOIN corpora ON id = corpus_id
             WHERE study_id = ? AND name IS NOT NULL ORDER BY id DESC"""
    return [found for (found,) in tuples(sql, study_id)]
