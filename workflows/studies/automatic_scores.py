"""The corpus's BLEU, chrF2 and COMET for the systems that a study shows."""

from translab.db import corpora
from translab.db.studies import Study
from translab.studies.data import Quality
from translab.workflows.studies.frozen import spec_of, systems_of

JOB_TYPES = ("evaluate", "comet")


def automatic_scores(study: Study) -> list[Quality]:
    """Under the names that the systems had at launch."""
    corpus, shown = corpora.by_id(study.corpus_id), spec_of(study).systems
    documents = [found for kind in JOB_TYPES if corpus and (found := corpora.quality_scores(corpus, kind))]
    today = {one.id: one.name for one in corpora.systems(study.corpus_id)} if documents else {}
    names = {one.name: today[one.id] for one in systems_of(study) if one.name in shown and one.id in today}
    return [
        Quality(
            metric,
            document["signatures"][metric],
            {name: (scores[now]["value"], scores[now]["n"]) for name, now in names.items() if now in scores},
        )
        for document in documents
        for metric, scores in document["scores"].items()
    ]
