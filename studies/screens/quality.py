"""The first paper's Table 1: the automatic scores of the systems that a study shows."""

from translab.reports.metrics import NAMES
from translab.reports.parts import ABSENT, Grouped, Screen, Table, fixed
from translab.studies.data import Data

METRICS = ("comet", "bleu", "chrf")


def of_systems(data: Data) -> Screen:
    scored = {one.metric: one for one in data.quality or () if one.scores}
    metrics = [scored[name] for name in METRICS if name in scored]
    if not metrics:
        return Screen("The automatic scores of this study's machine systems have not been computed.")
    rows = [
        {"MT system": system}
        | {
            Grouped("Evaluation metric", NAMES[one.metric]): fixed(one.scores[system][0])
            if system in one.scores
            else ABSENT
            for one in metrics
        }
        for system in dict.fromkeys(system for one in metrics for system in one.scores)
    ]
    sizes = sorted({size for one in metrics for _, size in one.scores.values()})
    note = (
        f"On the whole corpus, n = {' to '.join(f'{size:,}' for size in dict.fromkeys((sizes[0], sizes[-1])))} "
        "sentences. The layout is that of Table 1 of García-Romero et al."
    )
    signatures = [{"Metric": NAMES[one.metric], "Signature": one.signature} for one in metrics]
    first = metrics[0]
    best = max(first.scores, key=lambda system: first.scores[system][0])
    cautions = [f"{NAMES[name]} has not been computed." for name in METRICS if name not in scored]
    cautions += ["Some systems lack sentences, so their scores are not comparable."] * (len(sizes) > 1)
    return Screen(
        f"“{best}” has the highest {NAMES[first.metric]} of these systems, {fixed(first.scores[best][0])}.",
        [
            Table("Automatic evaluation of the systems", rows, note),
            Table("Signatures", signatures, "Quote these with the scores."),
        ],
        cautions=cautions,
    )
