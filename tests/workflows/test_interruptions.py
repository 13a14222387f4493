"""Whatever is stopped halfway is whole, or gone, after the next command."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from itertools import count

import pytest

from tests.participants import Person, launch, make_corpus, on_disk
from tests.server import ROOT, command
from translab.db import connection, simulations, tuned_models
from translab.db import jobs as job_rows
from translab.db.connection import rows
from translab.engine import InputError
from translab.workflows import corpora, demo, jobs, studies
from translab.workflows.errors import USER_ERRORS
from translab.workflows.jobs import simulations as simulating
from translab.workflows.jobs.settings import CountSettings
from translab.workflows.models import tuned

KILLED_AT = """
import os, pkgutil, signal, sys
from translab import commands
owner, name = sys.argv.pop(1).rsplit(".", 1)
owner, turns = pkgutil.resolve_name(owner), iter(range(int(sys.argv.pop(1)) - 1))
original = getattr(owner, name)
def dying(*arguments):
    return original(*arguments) if next(turns, None) is not None else os.kill(os.getpid(), signal.SIGKILL)
setattr(owner, name, dying)
commands.run()
"""


def kill_at(function, call, *arguments):
    """Run a command until it is about to make that call of the function."""
    ran = subprocess.run([sys.executable, "-c", KILLED_AT, function, str(call), *map(str, arguments)], cwd=ROOT)
    assert ran.returncode == -signal.SIGKILL


def sizes():
    names = set(connection.connect().table_names()) - {"sqlite_sequence", "step_measures"}  # a look adds those
    return {name: size for name in names if (size := connection.connect()[name].count)}


class Stopped(BaseException):
    pass


def stopped_before_write(number, work):
    """Whether it was stopped. No write succeeds from then on, as in a process that has died."""
    begin, writes = connection._begin, count(1)

    def begin_or_stop(*arguments):
        if next(writes) >= number:
            raise Stopped
        begin(*arguments)

    with pytest.MonkeyPatch.context() as patch, suppress(Stopped):
        patch.setattr(connection, "_begin", begin_or_stop)
        work()
        return False
    return True


def answered_study():
    Person(study := launch()).finish()
    return lambda: studies.delete(study)


def loaded_demo():
    demo.add()
    return demo.remove


def simulation():
    run = simulations.ensure(corpora.get("corpus").id, "signature", {})
    simulations.add(run.id, {1: {"counts": {}, "first": "", "turns": []}})
    return lambda: simulating.delete(run)


def tuned_model():
    (model := tuned_models.add("mine", "en", "de", {})).path.mkdir(parents=True)
    return lambda: tuned.delete(model)


OPERATIONS = {
    "launch": (lambda: launch, 1),
    "delete a study": (answered_study, 1),
    "delete a corpus": (lambda: lambda: corpora.delete(corpora.get("corpus")), 1),
    "delete a run": (simulation, 1),
    "delete a model": (tuned_model, 1),
    "add the demo": (lambda: demo.add, 29),
    "remove the demo": (loaded_demo, 7),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_stopped_at_any_write_it_ends_done_or_not_begun(translab, tmp_path, monkeypatch, name):
    (prepare, step), ends = OPERATIONS[name], []
    for number in count(1, step):
        monkeypatch.setenv("TRANSLAB_DB", str(tmp_path / f"{number}.db"))
        make_corpus(size=20)
        work, before = prepare(), sizes()
        stopped = stopped_before_write(number, work)
        translab("study", "list")
        ends.append(sizes())
        assert len(list(tmp_path.glob(f"{number}.db-models/*"))) == len(tuned.everything())
        if not stopped:
            break
    assert len(ends) > 1
    assert ends[-1] != before
    assert [end for end in ends if end not in (before, ends[-1])] == []


def test_a_killed_deletion_is_finished_by_the_next_command(database):
    make_corpus()
    study = launch(access="prolific", completion_code="x")
    Person(study, prolific={"pid": "SECRET-ID"}).finish()
    kill_at("translab.db.connection._begin", 2, "study", "delete", study.name, "--yes")
    assert b"SECRET-ID" in on_disk(database.parent)
    assert command("corpus", "list").returncode == 0
    assert b"SECRET-ID" not in on_disk(database.parent)


def test_a_killed_backup_leaves_no_partial_copy(translab, tmp_path):
    make_corpus()
    (elsewhere := tmp_path / "elsewhere").mkdir()
    kill_at("pathlib:Path.replace", 1, "backup", elsewhere / "copy.db")
    assert [path.suffix for path in elsewhere.iterdir()] == [".partial"]
    translab("study", "list")
    assert list(elsewhere.iterdir()) == []


@pytest.mark.parametrize(("function", "call"), [("pathlib:Path.rename", 1), ("pathlib:Path.replace", 2)])
def test_a_killed_restore_is_finished_and_loses_neither_database(database, tmp_path, function, call):
    make_corpus("early")
    assert command("backup", tmp_path / "copy").returncode == 0
    make_corpus("late")
    connection.connect().close()
    kill_at(function, call, "restore", tmp_path / "copy", "--yes")
    listed = command("corpus", "list", "--json").stdout
    assert ("early" in listed, "late" in listed) == (True, False)
    with closing(sqlite3.connect(next(tmp_path.glob("*-replaced-*.db")))) as kept:
        assert kept.execute("SELECT count(*) FROM corpora").fetchone() == (2,)


def test_the_demo_stays_whole_while_a_job_runs_on_it(database):
    demo.add()
    job_rows.add(demo.corpus().id, "count", {}, 0)
    before = sizes()
    with pytest.raises(InputError, match="A job is running"):
        demo.remove()
    assert sizes() == before


def test_an_action_on_a_deleted_record_says_so_and_spares_its_namesake(database):
    corpus, study = make_corpus(), launch(name="pilot")
    studies.delete(study)
    corpora.delete(corpus)
    make_corpus()
    namesake = launch(name="pilot")
    for act in (
        lambda: studies.add_places(study, 3),
        lambda: studies.set_state(study, "closed"),
        lambda: studies.personal_links(study, 1),
        lambda: studies.clone(study, "copy"),
        lambda: jobs.start(corpus, CountSettings()),
        lambda: simulations.ensure(corpus.id, "signature", {}),
    ):
        with pytest.raises(USER_ERRORS, match="has been deleted"):
            act()
    studies.delete(study)
    corpora.delete(corpus)
    assert (studies.all_studies(), rows("SELECT * FROM jobs")) == ([namesake], [])
