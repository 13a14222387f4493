"""Fine-tuning a model on a corpus."""

import shutil
from dataclasses import asdict
from functools import partial
from typing import Any, cast

from filelock import Timeout

from translab import engine
from translab.db import tuned_models
from translab.db.locks import lock
from translab.db.tuned_models import LossPoint, TrainedWith, Training
from translab.engine import InputError, ModelError
from translab.workflows import corpora
from translab.workflows.jobs.outcomes import FineTuneOutcome
from translab.workflows.jobs.runs import Run
from translab.workflows.jobs.settings import FineTuneSettings
from translab.workflows.models import servers, tuned
from translab.workflows.models.names import locate


def fine_tune(run: Run, settings: FineTuneSettings) -> FineTuneOutcome:
    corpus, model, limit, device = run.corpus, settings.model, settings.limit, settings.device
    recipe, name = settings.recipe(), corpora.checked_name(settings.name, "A model")
    reference, languages = corpora.reference_of(corpus, settings.reference), (corpus.source_lang, corpus.target_lang)
    if "/" in name or name == model or servers.host(name):
        raise InputError(
            "A model's name cannot hold a slash, or be that of its base or a served model, since it would hide one."
        )
    base, entries = locate(model), corpora.entries(corpus, limit)
    pairs = recipe.split(
        [
            (one.source, text)
            for one in entries
            if (text := one.translations.get(reference, "").strip()) and one.source.strip()
        ]
    )
    origin = {"model": model, "corpus": corpus.name, "reference": reference, "limit": limit}
    wanted = cast(TrainedWith, origin | asdict(recipe))
    work = partial(engine.fine_tune, model=base, languages=languages, pairs=pairs, recipe=recipe, device=device)
    record = tuned.everything().get(name) or tuned_models.add(name, *languages, wanted)
    if record.outcome or record.settings != wanted:
        how = "" if record.outcome else ", half trained with other settings"
        raise InputError(f"There is already a model named {name}{how}. Choose another name, or delete that one.")

    def report(done: int, total: int, curve: list[dict[str, Any]]) -> None:
        tuned_models.set_curve(name, cast(list[LossPoint], curve))
        run.progress(done, total)

    work = partial(work, folder=record.path)
    try:
        with lock(f"model-{record.folder}").acquire(blocking=False):
            trained = run.team.everywhere([partial(work, report=report), *[work] * (run.team.size - 1)])[0]
    except Timeout as error:
        raise InputError(f"{name} is being trained already.") from error
    except InputError, ModelError:
        if not any(record.path.glob("checkpoints/*")):
            tuned.delete(record)
        raise
    tuned_models.set_curve(name, trained.pop("curve"))
    training = cast(Training, trained)
    run.record_revision(training["revision"])
    tuned_models.finish(name, training)
    shutil.rmtree(record.path / "checkpoints")
    return {**training, "folder": str(record.path), "message": tuned.describe(name, training)}
