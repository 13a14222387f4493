"""Published results, and every other statistic against scipy, statsmodels or brute force."""

import csv
from itertools import combinations, permutations, product
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.sandwich_covariance import cov_cluster_2groups

from translab.reports import inference
from translab.reports.rounding import fixed
from translab.reports.surprisal import word_surprisals
from translab.studies.data import Data
from translab.studies.kinds.best_worst import statistics as best_worst
from translab.studies.kinds.best_worst.planner import simulate_score_gap
from translab.studies.kinds.identify import KIND, planner
from translab.studies.kinds.identify import statistics as identify
from translab.studies.study_files import parse_spec

PAPER = parse_spec({"name": "s", "corpus": "c", "kind": "identify"})


def judgments(seed=0, people=30):
    rng = np.random.default_rng(seed)
    person, entry = planner.layout(PAPER, people)
    perplexities = {
        name: rng.lognormal(2, 0.6, entry.max() + 1).round()[entry] + 1
        for name in ("ppl_nmt_ht", "ppl_nmt_mt", "ppl_llm_ht", "ppl_llm_mt")
    }
    ids = {
        "participant": person,
        "item": entry,
        "entry": entry,
        "group": (person // 3).astype(str),
        "system": (entry % 3).astype(str),
        "condition": "",
    }
    return pd.DataFrame(
        {
            **ids,
            "expert": person % 2,
            "correct": planner.simulate_accuracy(rng, 1, person, entry, 0.6)[0],
            **perplexities,
        }
    )


def as_data(frame):
    frame = frame.assign(
        participant=frame["participant"].astype(str), human_name="human", included=True, simulated=True
    )
    return Data(kind=KIND, judgments=frame, texts=frame, colours={}, conditions=sorted(set(frame["condition"])))


def choices(seed=0, people=12, sets=15):
    rng, rows = np.random.default_rng(seed), []
    for number in range(sets):
        shown, luck = rng.permutation(5)[:4], rng.normal(size=4)
        for person in range(people):
            order, appeal = rng.permutation(4), shown * 0.4 + luck + rng.gumbel(size=4)
            names = {f"item{place}": "abcde"[shown[index]] for place, index in enumerate(order, 1)}
            rows.append(
                {
                    "participant": f"p{person}",
                    "set": f"s{number}",
                    **names,
                    "best": "abcde"[shown[appeal.argmax()]],
                    "worst": "abcde"[shown[appeal.argmin()]],
                }
            )
    return pd.DataFrame(rows).assign(best_rating=np.nan, worst_rating=np.nan, difficulty=np.nan, condition="")


def test_published_best_worst(translab, data):
    """Tables 3 and 4 of Hiebl and Gromann (2024)."""
    path = data / "published/best-worst-judgments.csv"
    found = translab("analyze", "best-worst", path, "--json")["systems"]
    table = {name: (row["sum"], round(row["mean"], 2), row["best"], row["worst"]) for name, row in found.items()}
    assert table == {
        "HT": (33, 0.89, 24, 13),
        "GT": (-25, -1.25, 7, 13),
        "DL": (25, 1.04, 15, 9),
        "BT": (-20, -1.05, 4, 15),
    }
    without = translab("analyze", "best-worst", path, "--without-set", 3, "--json")["systems"]
    assert {name: row["sum"] for name, row in without.items()} == {"HT": 36, "GT": -22, "DL": 10, "BT": -17}
    text = translab("analyze", "best-worst", path)
    assert "The mean of ratings ranks them otherwise: DL, HT, BT, GT." in text
    assert "With 5 sets and 10 participants, this study is too small" in text


def test_published_agreement(translab, data):
    """Table 4 of García-Romero, Esplà-Gomis and Sánchez-Martínez."""
    found = translab("analyze", "identify", data / "published/agreement-constructed.csv", "--json")
    assert [(round(row["pairwise"], 1), round(row["alpha"], 2)) for row in found["agreement"]] == [
        (73.3, 0.44), (33.3, -0.3), (60, 0.16), (60, 0.25), (46.7, -0.04), (86.7, 0.72),
        (50, 0.08), (33.3, -0.3), (60, 0.25), (46.7, 0), (55.1, 0.08),
    ]  # fmt: skip
    assert round(found["agreement_correlation"][0]["r"], 3) == 0.994


def test_published_alphas(translab, data, tmp_path):
    """The textbook matrices have more than two labels, so they come in through the `choice` column."""
    for example in pd.read_json(data / "published/krippendorff.json").to_dict("records"):
        rows = [
            f"{coder},{unit},0,{label}"
            for coder, labels in enumerate(example["matrix"])
            for unit, label in enumerate(labels)
            if label
        ]
        (tmp_path / "a.csv").write_text("\n".join(["participant,item,correct,choice", *rows]))
        assert translab("analyze", "identify", tmp_path / "a.csv", "--json")["agreement"][-1]["alpha"] == pytest.approx(
            example["alpha"]["nominal"], abs=5e-4
        )


def test_ruddit(translab, data):
    found = translab("analyze", "best-worst", data / "ruddit/Ruddit_individual_annotations.csv", "--json")["systems"]
    with (data / "ruddit/Ruddit.csv").open(newline="") as file:
        published = {row["comment_id"]: float(row["offensiveness_score"]) for row in csv.DictReader(file)}
    assert len(published) == 6000
    assert {name: found[name]["count_score"] for name in published} == pytest.approx(published, abs=5.0001e-4)


@pytest.mark.parametrize("seed", range(3))
def test_cluster_robust_errors_match_statsmodels(seed):
    frame = judgments(seed)
    groups, gap = (frame["participant"].to_numpy(), frame["entry"].to_numpy()), identify.difference(frame, "ppl_nmt")
    mean = inference.clustered_means(frame["correct"], *groups)
    covariances = cov_cluster_2groups(sm.OLS(frame["correct"], np.ones(len(frame))).fit(), *groups)
    assert mean.error == pytest.approx(max(matrix[0, 0] for matrix in covariances) ** 0.5)
    assert mean.interval() == pytest.approx(stats.t.interval(0.95, 29, mean.value, mean.error))
    slope, fitted = (
        inference.logistic_slope(frame["correct"].to_numpy(), gap, *groups),
        sm.Logit(frame["correct"].to_numpy(), sm.add_constant(gap)).fit(disp=0),
    )
    assert slope.value == pytest.approx(fitted.params[1])
    assert slope.error == pytest.approx(
        max(matrix[1, 1] for matrix in cov_cluster_2groups(fitted, *groups)) ** 0.5, rel=2e-3
    )


@given(st.lists(st.sampled_from([-1, -0.5, 0, 0.5, 1]), min_size=1, max_size=10))
def test_randomisation_against_every_swap(gaps):
    exact = np.mean([abs(np.dot(signs, gaps)) >= abs(sum(gaps)) for signs in product((1, -1), repeat=len(gaps))])
    assert inference.randomisation_p(gaps) == pytest.approx(exact, abs=0.02)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm(values):
    rows = [{"p": value} for value in (*values, None)]
    inference.add_holm(rows, "p")
    with mock.patch("gc.collect"):  # statsmodels calls it each time, which takes a second beside torch
        expected = multipletests(values, method="holm")[1]
    assert [row["p_holm"] for row in rows[:-1]] == pytest.approx(expected)
    assert rows[-1]["p_holm"] is None


def test_accuracy_bins_and_agreement_by_brute_force():
    frame = judgments()
    found, records = identify.analyse(frame), frame.to_dict("records")
    for row in found["accuracy"]:
        wanted = {"all": (0, 1), "experts": (1,), "non-experts": (0,)}[row["split"]]
        cell = [one for one in records if one["expert"] in wanted and row["system"] in ("all", one["system"])]
        assert row["human"] == pytest.approx(100 * np.mean([one["correct"] for one in cell]))
        assert row["ppl_llm"] == pytest.approx(
            np.mean(
                [
                    50 if one["ppl_llm_ht"] == one["ppl_llm_mt"] else 100 * (one["ppl_llm_ht"] > one["ppl_llm_mt"])
                    for one in cell
                ]
            )
        )

    ranked = sorted(
        ((one["ppl_nmt_ht"] - one["ppl_nmt_mt"], one["correct"]) for one in records), key=lambda pair: pair[0]
    )
    parts = [np.array([ranked.pop(0) for _ in range(size)]) for size in [26] * 10 + [25] * 10]
    expected = [(part[:, 0].mean(), part[:, 0].std(ddof=1), 100 * part[:, 1].mean()) for part in parts]
    assert np.allclose([(row["mean"], row["sd"], row["accuracy"]) for row in found["bins"][:20]], expected)
    test = stats.kendalltau([row[0] for row in expected], [row[2] for row in expected])
    assert (found["kendall"][0]["tau"], found["kendall"][0]["p"]) == pytest.approx((test.statistic, test.pvalue))

    agreeing = [a["correct"] == b["correct"] for a, b in combinations(records, 2) if a["item"] == b["item"]]
    assert found["agreement"][-1]["pairwise"] == pytest.approx(100 * np.mean(agreeing))


def test_parity_is_shown_only_with_enough_answers():
    def pooled(people):
        frame = judgments(people=people)
        frame["correct"] = np.random.default_rng(3).permutation(len(frame)) % 2
        return identify.accuracy(
            frame[["participant", "entry", "correct", *frame.filter(like="ppl")]].assign(expert=np.nan, system="")
        )[0][0]

    few, many = pooled(6), pooled(120)
    assert (few["parity"], many["parity"]) == ("inconclusive", "equivalent")
    assert 500 < few["judgments_needed"] < 3000


def test_the_judgments_needed_follow_from_the_design_and_give_their_power():
    needed = {
        row["judgments_needed"]
        for seed in range(5)
        for people in (3, 6, 12)
        for row in identify.accuracy(judgments(seed, people))[0]
    }
    assert needed - {None} == {1600}
    person, entry = planner.layout(PAPER, 1600 // 17)
    answers = planner.simulate_accuracy(np.random.default_rng(0), 2000, person, entry, 0.5)
    low, high = inference.clustered_means(answers, person, entry).interval(0.9)
    assert 0.75 < np.mean((low > 0.45) & (high < 0.55)) < 0.87


def test_a_subset_that_is_the_whole_is_not_another_test():
    found = identify.analyse(judgments().assign(system="only", expert=1))
    assert {row["system"] for row in found["accuracy"]} == {"only", "all"}
    assert all(row["p_chance_holm"] == row["p_chance"] for row in found["accuracy"])
    for table, tests in (("comparisons", 3), ("kendall", 2)):
        least = min(found[table], key=lambda row: row["p"])
        assert least["p_holm"] == pytest.approx(min(1, tests * least["p"]))


@pytest.mark.parametrize(("people", "entries"), [(2, 2), (4, 3), (4, 50), (20, 10)])
def test_answers_that_are_all_right_have_an_interval(people, entries):
    person, entry = np.divmod(np.arange(people * entries), entries)
    estimate = inference.clustered_means(np.ones(len(person)), person, entry)
    assert estimate.interval()[0] <= stats.binomtest(len(person), len(person)).proportion_ci().low
    assert (estimate.p_value(0.5) < 0.05) == (len(person) >= 200)


def test_a_system_that_always_wins_has_an_interval_and_a_test():
    found = best_worst.analyse(choices().assign(item1="a", item2="b", item3="c", item4="d", best="a", worst="d"))
    assert 0.9 < found["systems"]["a"]["count_low"] < 1
    assert [pair["p_holm"] < 0.05 for pair in found["pairs"]] == [True, True, True, False, True, True]


def test_the_files_that_gave_wrong_results(translab, data):
    (one, pooled) = translab("analyze", "identify", data / "ordinary-files/identify-one-system.csv", "--json")[
        "accuracy"
    ]
    assert round(one["p_chance_holm"], 3) == round(pooled["p_chance_holm"], 3) == 0.028
    text = translab("analyze", "identify", data / "ordinary-files/identify-all-right.csv")
    assert "100% of 200 judgments (95% interval 98 to 100), which is better than chance" in text


@given(st.integers(-(10**6), 10**6))
def test_a_half_rounds_away_from_zero(hundredths):
    half = (abs(hundredths) + 0.5) / 100 * (1 if hundredths >= 0 else -1)
    assert fixed(half, 2) == f"{(hundredths + (1 if hundredths >= 0 else -1)) / 100:.2f}".replace("-", "−")
    assert (fixed(23 / 40, 2), fixed(62.5, 0), fixed(-0.004, 2), fixed(1e30, 0)[:2]) == ("0.58", "63", "0.00", "10")


def test_conditions_are_reported_apart():
    frame = judgments().assign(condition=lambda rows: np.where(rows["participant"] < 15, "a", "b"))
    found = identify.analyse(frame)
    means = 100 * frame.groupby("condition")["correct"].mean()
    assert {
        row["condition"]: row["human"] for row in found["accuracy"] if row["split"] == row["system"] == "all"
    } == pytest.approx(means.to_dict())
    (difference,) = KIND.analysis().document(as_data(frame))["conditions"]
    assert difference["value"] == pytest.approx(means["a"] - means["b"])


def test_best_worst_by_brute_force():
    frame = choices()
    found, records = best_worst.analyse(frame), frame.to_dict("records")

    def shown(one):
        return [one[f"item{place}"] for place in range(1, 5)]

    def log_likelihoods(free):
        value = dict(zip("abcde", [*free, -sum(free)], strict=True))
        return np.array(
            [
                value[one["best"]]
                - value[one["worst"]]
                - special.logsumexp([value[a] - value[b] for a, b in permutations(shown(one), 2)])
                for one in records
            ]
        )

    fitted = optimize.minimize(lambda free: -log_likelihoods(free).sum(), np.zeros(4)).x
    assert [found["systems"][name]["utility"] for name in "abcd"] == pytest.approx(fitted, abs=1e-3)
    curvature = -sm.tools.numdiff.approx_hess(fitted, lambda free: log_likelihoods(free).sum())
    errors, _ = inference.clustered_error(
        np.linalg.solve(curvature, sm.tools.numdiff.approx_fprime(fitted, log_likelihoods).T),
        frame["participant"],
        frame["set"],
    )
    halves = [found["systems"][name]["utility_high"] - found["systems"][name]["utility"] for name in "abcd"]
    assert halves == pytest.approx(errors * stats.t.ppf(0.975, 11), rel=1e-2)

    for pair in found["pairs"]:
        both = [one for one in records if {pair["first"], pair["second"]} <= set(shown(one))]
        assert (pair["n"], pair["wins"]) == (
            len(both),
            sum(one["best"] == pair["first"] or one["worst"] == pair["second"] for one in both),
        )
    assert found["positions"][0]["value"] == pytest.approx(100 * (frame["best"] == frame["item1"]).mean())


def test_split_half_of_two_people():
    frame = choices(people=2)
    scores = [
        [row["count_score"] for row in best_worst.counts(best_worst.Choices.of(part)).values()]
        for _, part in frame.groupby("participant")
    ]
    assert best_worst.analyse(frame)["split_half"] == pytest.approx(stats.pearsonr(*scores).statistic)


def covered(estimate, truth):
    low, high = estimate.interval()
    return np.mean((low < truth) & (truth < high))


@pytest.mark.parametrize("accuracy", [0.5, 0.65])
@pytest.mark.parametrize("systems", [1, 3])
def test_accuracy_intervals_cover_at_the_papers_size(accuracy, systems):
    """A test rejects exactly when its interval misses, so this also shows that the tests hold their 5%."""
    rng, (person, entry) = np.random.default_rng(1), planner.layout(PAPER, 30)
    person, entry = person[entry % systems == 0], entry[entry % systems == 0]
    first, second = (planner.simulate_accuracy(rng, 4000, person, entry, accuracy) for _ in range(2))
    baseline = (rng.random((4000, entry.max() + 1)) < accuracy)[:, entry]

    def mean(values):
        return inference.clustered_means(values, person, entry)

    assert 0.93 < covered(mean(first), accuracy) < 0.97
    assert 0.93 < covered(mean(baseline), accuracy) < 0.97
    assert 0.935 < covered(mean(first - baseline), 0) < 0.97
    assert 0.935 < covered(mean(first).minus(mean(second)), 0) < 0.97


@pytest.mark.parametrize("gap", [0, 0.4])
@pytest.mark.parametrize(("people", "sets"), [(10, 10), (30, 17)])
def test_best_worst_intervals_cover(people, sets, gap):
    person, entry = np.divmod(np.arange(people * sets), sets)
    gaps = simulate_score_gap(np.random.default_rng(1), 3000, person, entry, 4, gap)
    assert 0.93 < covered(inference.clustered_means(gaps, person, entry), gap) < 0.97


def test_surprisal_survives_normalised_and_unknown_pieces():
    text, pieces = "El año… ist", [" El", " ", "a", "", "o", "...", " is", "t", ""]
    found = word_surprisals(text, pieces, [-np.log(2)] * len(pieces))
    assert [(text[start:end], round(bits)) for start, end, bits in found] == [
        ("El", 1),
        ("año", 4),
        ("…", 1),
        ("ist", 2),
    ]
