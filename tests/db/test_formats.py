"""Databases that other versions wrote, and files that are not Translab's."""

import sqlite3

import pytest

from tests.db.files import contents, load_format
from tests.participants import Person
from translab.db.migrations import migrations
from translab.workflows import studies


@pytest.mark.parametrize("version", range(1, len(migrations._migrations) + 1))
def test_a_database_of_each_format_is_backed_up_and_opens_whole(translab, database, version):
    load_format(version, database)
    before = contents(database)
    exported = translab("corpus", "export", "corpus", "--json")
    assert (len(exported), len(exported[0]["perplexity"])) == (4, 2)
    after = contents(database)
    for table, records in before.items():
        assert [now[: len(then)] for then, now in zip(records, after[table], strict=False)] == records
        assert len(after[table]) >= len(records)
    assert [contents(copy) for copy in database.parent.glob("*-format-*.db")] == [before] * (
        version < len(migrations._migrations)
    )

    assert translab("study", "results", "identify", "--json")["judgments"] == 3
    assert translab("study", "results", "best-worst", "--json")["judgments"] == 2
    assert Person(studies.get("identify"), "a" * 20).send()["status"] == "done"
    assert translab("study", "add-places", "best-worst", 1, "--json")["places"] == 3
    assert Person(studies.get("best-worst")).finish()["status"] == "done"
    if version > 5:
        assert translab("study", "results", "translate", "--json")["modes"]["scratch"]["seconds_per_word"]["n"] == 1
    if version > 1:
        assert [job["kind"] for job in translab("jobs", "--json")][:2] == ["count", "simulate"]
        assert translab("tuned", "--json")[0]["name"] == "mine"


def test_other_databases_are_refused_unharmed(translab, database, monkeypatch, tmp_path):
    translab("signin")
    with sqlite3.connect(database) as connection:
        connection.execute("INSERT INTO _sqlite_migrations VALUES (99, 'translab', 'm999_future', '')")
        connection.commit()
        connection.execute("VACUUM INTO ?", [str(tmp_path / "newer.db")])
    with sqlite3.connect(tmp_path / "foreign.db") as connection:
        connection.execute("CREATE TABLE recipes (name)")
    (tmp_path / "text.db").write_text("not a database, " * 20)
    for name, message in (
        ("newer", "made by a newer Translab"),
        ("foreign", "not a Translab database"),
        ("text", "cannot be used"),
    ):
        before = (tmp_path / f"{name}.db").read_bytes()
        monkeypatch.setenv("TRANSLAB_DB", str(tmp_path / f"{name}.db"))
        with pytest.raises(SystemExit, match=message):
            translab("corpus", "list")
        assert (tmp_path / f"{name}.db").read_bytes() == before
