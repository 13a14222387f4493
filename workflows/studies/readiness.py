"""A study admits nobody, to any of its conditions, until it can show all that it should."""

from translab.db.studies import Study
from translab.workflows.studies import scorers
from translab.workflows.studies.frozen import spec_of


def lacks_model(study: Study) -> bool:
    return study.model is None and spec_of(study).model_use is not None


def awaited(study: Study) -> str | None:
    """What has yet to happen, in words that can follow "once"."""
    if lacks_model(study):
        return "its model has translated its texts"
    return "its practice texts are scored" if spec_of(study).highlights and not scorers.highlighter(study) else None


def is_ready(study: Study) -> bool:
    return awaited(study) is None
