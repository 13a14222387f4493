"""Long work. A page starts it in a child process, which outlives the tab; a command does it in its own."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, cast

import psutil
from pydantic import ValidationError

from translab import engine
from translab.db import jobs
from translab.db.connection import writing
from translab.db.corpora import Corpus
from translab.db.jobs import Job
from translab.db.locks import is_held, lock
from translab.engine import InputError, TranslabError
from translab.engine.prompts import Instructions
from translab.engine.team import Team
from translab.workflows import corpora, studies
from translab.workflows.errors import USER_ERRORS
from translab.workflows.jobs.outcomes import ModelOutcome, Outcome
from translab.workflows.jobs.runs import Run
from translab.workflows.jobs.settings import JOB_TYPES, JobSettings, PrepareSettings, ScoreSettings, TrySettings
from translab.workflows.server import children
from translab.workflows.studies import readiness, scorers

__all__ = ["JOB_TYPES", "Job"]

PREPARING = (ScoreSettings.job_type, PrepareSettings.job_type)

_RETRIES = 2
_STARTING_SECONDS = 60
_WAITING_SECONDS = 0.25
_CANCELLED = "Cancelled. What was finished is kept."
_STOPPED = "The job stopped unexpectedly, perhaps for lack of memory. Resume it to go on from where it was."


def _add(corpus: Corpus, settings: JobSettings[Any], retries: int = _RETRIES) -> int:
    with writing():
        return jobs.add(corpora.by_id(corpus.id).id, settings.job_type, settings.stored(), retries)


def start(corpus: Corpus, settings: JobSettings[Any]) -> None:
    """Unless the same job is running already."""
    revive()
    wanted = corpus.id, settings.job_type, settings.stored()
    with writing():
        if any((job.corpus_id, job.kind, job.settings) == wanted for job in jobs.running()):
            return
        job_id = _add(corpus, settings)
    _launch(job_id)


def resume(job: Job) -> None:
    if job.state in ("failed", "cancelled") and jobs.relaunch(job, _RETRIES):
        _launch(job.id)


def _launch(job_id: int) -> None:
    process = subprocess.Popen(children.command("internal", "job", str(job_id)), stdin=subprocess.DEVNULL)

    def watch() -> None:
        if process.wait():
            time.sleep(2)  # Ctrl-C stops the server too, and then nothing should restart
            with suppress(*USER_ERRORS):
                revive()

    threading.Thread(target=watch, daemon=True).start()


def revive() -> None:
    """Restart the jobs whose process died, or mark them as failed if that keeps happening."""
    for job in jobs.running():
        if _is_starting(job) or is_held(f"job-{job.id}"):
            continue
        if not job.retries:
            jobs.end(job.id, "failed", _STOPPED)
        elif jobs.relaunch(job, job.retries - 1):
            _launch(job.id)


def of_corpus(corpus: Corpus) -> list[Job]:
    """Newest first."""
    revive()
    return jobs.of_corpus(corpus.id)


def get(job_id: int) -> Job:
    if job := jobs.by_id(job_id):
        return job
    raise InputError(f"There is no job {job_id}. translab jobs lists them.")


def settings_of(job: Job) -> JobSettings[Any]:
    try:
        return JOB_TYPES[job.kind].model_validate(job.settings)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"The job's stored setting {fault['loc'][0]} cannot be used: {fault['msg']}. Start the job afresh."
        ) from error


def title(job: Job) -> str:
    with suppress(InputError):  # one unreadable job must not hide the list
        return settings_of(job).title
    return JOB_TYPES[job.kind].doing


def cancel(job: Job) -> None:
    jobs.end(job.id, "cancelled", _CANCELLED)
    if (pid := get(job.id).pid) and is_held(f"job-{job.id}"):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            for member in (*process.children(recursive=True), process):
                member.terminate()


def _is_starting(job: Job) -> bool:
    return job.pid is None and time.time() < job.launched_at + _STARTING_SECONDS


def _is_ahead(other: Job, job: Job) -> bool:
    """A lock alone would go to whichever process asks first."""
    is_earlier = (other.launched_at, other.id) < (job.launched_at, job.id)
    return is_earlier and job.state == "running" and (_is_starting(other) or is_held(f"job-{other.id}"))


def run_in_background(job_id: int) -> None:
    """The child's side. Jobs take turns in their order, since each uses every core, and give way to participants."""
    children.lower_priority(15)
    with lock(f"job-{job_id}"), suppress(*USER_ERRORS):  # the job's row has the message
        jobs.set_process(job_id, os.getpid())
        while any(_is_ahead(other, get(job_id)) for other in jobs.running()):
            time.sleep(_WAITING_SECONDS)
        with lock("turn"):
            if (job := get(job_id)).state == "running":
                _run(job, Team(), lambda done, total: None)


def join_team() -> Team | None:
    """Under torchrun or accelerate, all processes but the first work for it here, and then get None."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return Team()
    ranks = engine.Ranks()
    if ranks.leads:
        return ranks
    ranks.follow()
    return None


def run_here[EndsWith: Outcome](
    corpus: Corpus, settings: JobSettings[EndsWith], team: Team, show: Callable[[int, int], None]
) -> EndsWith:
    job_id = _add(corpus, settings, retries=0)
    with lock(f"job-{job_id}"):
        jobs.set_process(job_id, os.getpid())
        try:
            return cast(EndsWith, _run(get(job_id), team, show))
        except KeyboardInterrupt:
            jobs.end(job_id, "cancelled", _CANCELLED)
            raise


def _run(job: Job, team: Team, show: Callable[[int, int], None]) -> Outcome:
    first: list[tuple[float, int]] = []

    def progress(done: int, total: int) -> None:
        first[:] = first or [(time.monotonic(), done)]
        since, done_then = first[0]
        left = (time.monotonic() - since) * (total - done) / (done - done_then) if done > done_then else None
        if not jobs.advance(job.id, done, total, left):
            raise TranslabError(_CANCELLED)
        show(done, total)

    run = None
    try:
        run = Run(corpora.by_id(job.corpus_id), team, progress, lambda revision: jobs.set_revision(job.id, revision))
        settings = settings_of(job)
        outcome = resolve_name(settings.work)(run, settings)
    except Exception as error:
        cause = str(error) if isinstance(error, USER_ERRORS) else f"The job failed: {type(error).__name__}: {error}"
        jobs.end(job.id, "failed", cause + (run.tokens_sentence() if run else ""))
        raise
    if tokens := run.tokens():
        outcome |= ModelOutcome(message=outcome["message"] + run.tokens_sentence(), tokens=tokens)
    jobs.end(job.id, "done", outcome["message"])
    return outcome


def needed_by(study: studies.Study) -> list[JobSettings[Any]]:
    """The jobs that would freeze the study's model, and score what its scorers have not seen."""
    scoring = [
        ScoreSettings(
            model=scorer.model,
            kind=scorer.kind,
            precision=scorer.precision,
            studies_only=True,
            prompt=Instructions.of(scorers.prompt_of(scorer)),
        )
        for scorer in scorers.scoring_left(study)
    ]
    return [*[PrepareSettings(study=study.id)] * readiness.lacks_model(study), *scoring]


def trial_for(check: studies.Check) -> TrySettings | None:
    if (use := check.spec.model_use) is None or check.problem:
        return None
    chosen = {"model": use.model, "beams": use.beams, "precision": use.precision, "assist": use.assist}
    return TrySettings.model_validate(chosen | {"lines": check.lines, "interactive": bool(use.protocols)})


def prepare_study(study: studies.Study) -> None:
    """A like job that is running does not count, since it may have begun before the study."""
    for settings in needed_by(study):
        _launch(_add(studies.corpus_of(study), settings))


def is_preparing(corpus_id: int) -> bool:
    return any(job.corpus_id == corpus_id and job.kind in PREPARING for job in jobs.running())


def prepare_waiting_studies() -> None:
    """For those whose preparation never began, or has stopped."""
    for study in studies.all_studies():
        if not is_preparing(study.corpus_id) and studies.shown_state(study) == "preparing":
            prepare_study(study)
