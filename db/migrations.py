"""The schema. A released migration never changes; add a new one below it. Times are Unix seconds."""

import json
from pathlib import Path

from sqlite_utils import Database, Migrations

migrations = Migrations("translab")


@migrations()
def m001_first_tables(database: Database) -> None:
    database.executescript("""
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE credentials (
        token_hash TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        expires_at REAL NOT NULL
    );

    CREATE TABLE corpora (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT UNIQUE,  -- NULL hides a corpus while it is imported or deleted
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        size INTEGER NOT NULL,
        demo INTEGER NOT NULL,
        created_at REAL NOT NULL
    );
    CREATE TABLE entries (
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        line INTEGER NOT NULL,
        source TEXT NOT NULL,
        document TEXT NOT NULL,
        domain TEXT NOT NULL,
        part TEXT NOT NULL,
        PRIMARY KEY (corpus_id, line)
    );
    CREATE TABLE systems (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        name TEXT NOT NULL,
        human INTEGER NOT NULL,
        made_with TEXT,  -- JSON: the model, revision and settings, where Translab translated
        UNIQUE (corpus_id, name)
    );
    CREATE TABLE translations (
        system_id INTEGER NOT NULL REFERENCES systems ON DELETE CASCADE,
        line INTEGER NOT NULL,
        text TEXT NOT NULL,
        PRIMARY KEY (system_id, line)
    );

    CREATE TABLE scorers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        model TEXT NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('ppl_nmt', 'ppl_llm')),
        revision TEXT NOT NULL,
        precision TEXT NOT NULL,
        UNIQUE (corpus_id, model, kind, revision, precision)
    );
    CREATE TABLE scores (
        scorer_id INTEGER NOT NULL REFERENCES scorers ON DELETE CASCADE,
        text_key TEXT NOT NULL,  -- a hash of the source and the exact text
        perplexity REAL,
        unscored TEXT,  -- why there is no perplexity
        words INTEGER NOT NULL,
        unknown_tokens INTEGER NOT NULL,
        pieces TEXT NOT NULL,  -- JSON
        log_probabilities TEXT NOT NULL,  -- JSON
        PRIMARY KEY (scorer_id, text_key)
    );
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        kind TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        state TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0,
        total INTEGER NOT NULL DEFAULT 0,
        message TEXT NOT NULL DEFAULT '',
        pid INTEGER,
        created_at REAL NOT NULL
    );

    CREATE TABLE studies (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT UNIQUE,  -- NULL hides a study while it is created or deleted
        corpus_id INTEGER NOT NULL REFERENCES corpora,
        link_key TEXT NOT NULL UNIQUE,
        secret TEXT NOT NULL,
        spec TEXT NOT NULL,  -- JSON
        screening TEXT NOT NULL,  -- JSON: entries kept and dropped at launch
        state TEXT NOT NULL CHECK (state IN ('open', 'paused', 'closed')),
        revision INTEGER NOT NULL DEFAULT 0,  -- rises with every change that a dashboard shows
        created_at REAL NOT NULL,
        closed_at REAL
    );
    CREATE TABLE items (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        content TEXT NOT NULL,  -- JSON: the texts as shown, frozen at launch
        PRIMARY KEY (study_id, number)
    );
    CREATE TABLE places (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        number INTEGER NOT NULL,
        group_number INTEGER NOT NULL,
        condition TEXT NOT NULL,
        tasks TEXT NOT NULL,  -- JSON: item numbers, each with the order of its texts
        PRIMARY KEY (study_id, number)
    );
    CREATE TABLE invitations (
        token_hash TEXT PRIMARY KEY,
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        label TEXT NOT NULL,
        expert INTEGER
    );
    CREATE TABLE participants (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        token_hash TEXT NOT NULL,
        invitation TEXT,
        prolific TEXT,  -- JSON: Prolific's three link parameters
        expert INTEGER,
        simulated INTEGER NOT NULL,
        place INTEGER,
        lost_place TEXT CHECK (lost_place IN ('idle', 'excluded')),  -- why it went to someone else
        excluded_because TEXT,
        joined_at REAL NOT NULL,
        seen_at REAL NOT NULL,
        finished_at REAL,
        UNIQUE (study_id, token_hash),
        FOREIGN KEY (study_id, place) REFERENCES places
    );
    CREATE UNIQUE INDEX one_holder_per_place ON participants (study_id, place) WHERE lost_place IS NULL;
    CREATE TABLE answers (
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        item INTEGER,
        shown_order TEXT,  -- JSON: indices of the item's texts, as they stood on the screen
        response TEXT NOT NULL,  -- JSON
        milliseconds INTEGER NOT NULL,
        stored_at REAL NOT NULL,
        PRIMARY KEY (participant_id, step)
    );
    """)


@migrations()
def m002_experiments(database: Database) -> None:
    database.executescript("""
    ALTER TABLE corpora ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;  -- rises when translations are added
    ALTER TABLE jobs ADD COLUMN launched_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE jobs ADD COLUMN retries INTEGER NOT NULL DEFAULT 0;  -- how often it may still restart by itself
    ALTER TABLE jobs ADD COLUMN seconds_left REAL;
    ALTER TABLE jobs ADD COLUMN model_revision TEXT NOT NULL DEFAULT '';

    CREATE TABLE measures (
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        kind TEXT NOT NULL,
        revision INTEGER NOT NULL,  -- of the corpus, when it was measured
        document TEXT NOT NULL,  -- JSON
        PRIMARY KEY (corpus_id, kind)
    );
    CREATE TABLE simulations (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
        signature TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        UNIQUE (corpus_id, signature)
    );
    CREATE TABLE simulated_sentences (
        simulation_id INTEGER NOT NULL REFERENCES simulations ON DELETE CASCADE,
        line INTEGER NOT NULL,
        counts TEXT NOT NULL,  -- JSON: the effort, and the metrics' statistics of the first translation
        PRIMARY KEY (simulation_id, line)
    );
    CREATE TABLE replays (
        simulation_id INTEGER NOT NULL REFERENCES simulations ON DELETE CASCADE,
        line INTEGER NOT NULL,
        first TEXT NOT NULL,
        turns TEXT NOT NULL,  -- JSON
        PRIMARY KEY (simulation_id, line)
    );
    CREATE TABLE tuned_models (
        name TEXT PRIMARY KEY,
        folder TEXT NOT NULL,
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        settings TEXT NOT NULL,  -- JSON
        curve TEXT NOT NULL DEFAULT '[]',  -- JSON
        outcome TEXT  -- JSON; NULL until the training has ended
    );

    CREATE TABLE guest_links (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        token_hash TEXT NOT NULL UNIQUE,
        terms TEXT NOT NULL,  -- JSON: models, languages and limits
        expires_at REAL NOT NULL
    );
    CREATE TABLE editor_efforts (
        sentence_key TEXT PRIMARY KEY,  -- random; the text itself is never stored
        guest INTEGER NOT NULL,
        model TEXT NOT NULL,
        source_lang TEXT NOT NULL,
        target_lang TEXT NOT NULL,
        protocol TEXT NOT NULL,
        word_strokes INTEGER NOT NULL,
        mouse_actions INTEGER NOT NULL,
        keystrokes INTEGER NOT NULL,
        words INTEGER NOT NULL,
        characters INTEGER NOT NULL
    );
    """)


@migrations()
def m003_frozen_studies_and_erasure(database: Database) -> None:
    database.executescript("""
    ALTER TABLE studies ADD COLUMN wording TEXT NOT NULL DEFAULT '{}';  -- JSON: the built-in texts, frozen at launch
    ALTER TABLE studies ADD COLUMN text_rules INTEGER NOT NULL DEFAULT 1;  -- which typography its items follow
    ALTER TABLE studies ADD COLUMN highlighter_id INTEGER REFERENCES scorers;
    ALTER TABLE participants ADD COLUMN device_hash TEXT;  -- on Prolific, of the browser that consented
    ALTER TABLE credentials ADD COLUMN drafts TEXT NOT NULL DEFAULT '{}';  -- JSON: a session's unsent forms
    CREATE INDEX claims_to_places ON participants (study_id, place);

    CREATE TABLE shown_scorers (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        kind TEXT NOT NULL,
        scorer_id INTEGER NOT NULL REFERENCES scorers,
        PRIMARY KEY (study_id, kind)
    );
    CREATE TABLE added_places (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        places INTEGER NOT NULL,
        judgments_then INTEGER NOT NULL
    );
    CREATE TABLE withdrawals (
        study_id INTEGER NOT NULL REFERENCES studies ON DELETE CASCADE,
        token_hash TEXT NOT NULL,
        PRIMARY KEY (study_id, token_hash)
    );
    CREATE TABLE erasures (  -- deleted here, but perhaps not yet in the log and the copies
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        link_key TEXT,  -- a study, or with token_hash one of its participants
        token_hash TEXT,
        corpus_created_at REAL
    );
    """)
    shown = json.loads(Path(__file__).with_name("wording_of_format_2.json").read_text(encoding="utf-8"))
    for study_id, stored in database.execute("SELECT id, spec FROM studies").fetchall():
        spec = json.loads(stored)
        words = shown[spec["language"]]
        frozen = json.dumps(words[spec["kind"]] | {"screen": words["screen"]})
        database.execute("UPDATE studies SET wording = ? WHERE id = ?", (frozen, study_id))


@migrations()
def m004_mended_corpora_and_servers(database: Database) -> None:
    database.executescript("""
    ALTER TABLE systems ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;  -- its texts stay while a study shows them
    ALTER TABLE studies ADD COLUMN systems TEXT NOT NULL DEFAULT '[]';  -- JSON: the corpus's, frozen at launch
    ALTER TABLE scorers ADD COLUMN prompt TEXT;  -- JSON, for a chat model; the revision stands for it too
    CREATE TABLE servers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        url TEXT NOT NULL,
        key_variable TEXT NOT NULL,
        concurrency INTEGER NOT NULL,
        models TEXT NOT NULL DEFAULT '{}'  -- JSON: what each was found to do
    );
    """)
    for study_id, corpus_id, stored in database.execute("SELECT id, corpus_id, spec FROM studies").fetchall():
        spec = json.loads(stored)
        shown = [*spec["systems"], spec["kind"] == "identify" and spec["identify"]["human"]]
        found = database.execute("SELECT id, name, human, made_with FROM systems WHERE corpus_id = ?", (corpus_id,))
        frozen = [
            {"id": own_id, "name": name, "human": bool(human), "made_with": json.loads(made_with or "null")}
            | {"shown": name in shown}
            for own_id, name, human, made_with in sorted(found)
        ]
        database.execute("UPDATE studies SET systems = ? WHERE id = ?", (json.dumps(frozen), study_id))


@migrations()
def m005_events(database: Database) -> None:
    database.executescript("""
    CREATE TABLE events (
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        stream TEXT NOT NULL,  -- one load of the page
        sequence INTEGER NOT NULL,  -- from 0 in each step and stream, so a gap shows
        time REAL NOT NULL,  -- milliseconds, by the browser's clock
        content TEXT NOT NULL,  -- JSON
        PRIMARY KEY (participant_id, step, stream, sequence)
    );
    CREATE TRIGGER events_never_change BEFORE UPDATE ON events BEGIN SELECT raise(ABORT, 'events never change'); END;
    """)


@migrations()
def m006_translation_studies(database: Database) -> None:
    database.executescript("""
    ALTER TABLE studies ADD COLUMN model TEXT;  -- JSON: the identity of its model, once that has been run
    CREATE TABLE step_measures (  -- worked out from an answer and its events, and kept for speed
        participant_id INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
        step TEXT NOT NULL,
        name TEXT NOT NULL,
        stale INTEGER NOT NULL DEFAULT 0,  -- more events have come since
        content TEXT NOT NULL,  -- JSON
        PRIMARY KEY (participant_id, step, name)
    );
    CREATE TABLE corpus_origins (
        corpus_id INTEGER PRIMARY KEY REFERENCES corpora ON DELETE CASCADE,
        study_id INTEGER REFERENCES studies ON DELETE SET NULL,
        content TEXT NOT NULL  -- JSON
    );
    """)
