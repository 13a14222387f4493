"""Looking at a study after every answer causes few false findings."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from tests.participants import Person, data_of, launch, make_corpus
from tests.studies.test_statistics import PAPER, as_data, judgments
from translab.reports.inference import FINAL, Level, clustered_means
from translab.studies.data import Filter
from translab.studies.kinds.identify import planner
from translab.studies.kinds.identify.screens.accuracy import accuracy
from translab.studies.kinds.identify.screens.comparisons import conditions
from translab.studies.kinds.identify.screens.predictability import bins
from translab.workflows import studies
from translab.workflows.studies import results
from translab.workflows.studies.exports import Subject


def ever_claimed(accuracy, at_once, level_at=Level, runs=2000):
    """The share of simulated studies in which the headline's test passes after any one of the 510 answers."""
    rng, (person, entry) = np.random.default_rng(0), planner.layout(PAPER, 30)
    arrival = np.lexsort((rng.random(len(person)), person // at_once))
    person, entry = person[arrival], entry[arrival]
    answers, claimed = planner.simulate_accuracy(rng, runs, person, entry, accuracy), np.zeros(runs, bool)
    for seen in range(1, len(person) + 1):
        level = level_at(seen / len(person)) if seen < len(person) else FINAL
        claimed |= clustered_means(answers[:, :seen], person[:seen], entry[:seen]).p_value(0.5) < level.alpha
    return claimed.mean()


@pytest.mark.parametrize("at_once", [1, 30])
def test_watching_throughout_stays_within_seven_percent(at_once):
    assert 0.03 < ever_claimed(0.5, at_once) < 0.07


def test_the_ordinary_test_would_not_and_a_true_effect_is_still_found():
    assert ever_claimed(0.5, 30, lambda share: FINAL, runs=300) > 0.2
    assert ever_claimed(0.7, 30, runs=300) > 0.99


def test_the_boundary():
    assert Level(0.25).alpha == pytest.approx(2 * stats.norm.sf(5.6))
    assert (Level(0).alpha, FINAL.alpha) == (0, 0.05)


def everything_on(screen):
    return str([screen.finding, *(getattr(part, "rows", "") for part in screen.parts)])


@pytest.mark.parametrize("build", [accuracy, bins, conditions])
def test_no_screen_gives_an_early_verdict_or_mark(build):
    frame = judgments()
    frame["condition"] = np.where(frame.index % 17 < 6, "a", "b")
    frame.loc[frame["condition"] == "a", "correct"] = 1.0 * (frame["ppl_nmt_ht"] + 6 > frame["ppl_nmt_mt"])
    final = as_data(frame)
    assert "*" in everything_on(build(final))
    early = build(replace(final, level=Level(0.1)))
    assert "*" not in everything_on(early)
    assert "too early to tell" in early.finding


def test_the_bins_headline_goes_by_holm():
    for frame in map(judgments, range(99)):
        screen = bins(as_data(frame))
        pooled = [row for part in screen.parts if part.title == "Kendall's tau" for row in part.rows][:2]
        if any("*" in row["p"] for row in pooled) and not any("*" in row["Holm"] for row in pooled):
            assert screen.finding.count("no clear trend") == 2
            return
    pytest.fail("no study had a raw p-value below 0.05 and Holm's above it")


def test_a_study_is_final_only_while_all_its_places_are_finished(database):
    make_corpus()
    study = studies.add_places(launch("best-worst", participants=2), 2)

    def told():
        subject = Subject.of(studies.current(study))
        return subject.methods(Filter()) + dict(subject.sections(Filter()))["Pairs"].finding

    for _ in range(3):
        Person(study).finish()
    studies.set_state(study, "closed")
    assert data_of(study).level == Level(0.75)
    assert "t = 0.75" in told() and "too early to tell" in told()
    studies.set_state(study, "open")
    Person(study).finish()
    assert results.progress(studies.current(study))["significance_level"] == 0.05
    assert "extended" not in told() and "too early" not in told()
    studies.add_places(study, 4)
    assert data_of(study).level == Level(0.5)
    assert "Collection began with 4 places, and was extended by 4 places after 12 answers." in told()
