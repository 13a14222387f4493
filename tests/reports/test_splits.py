"""Splits and filters: the figures, their tests, and what each file says of them."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from tests.participants import HUMAN, Person, launch, make_corpus
from tests.reports.awkward import HUMANS, LONG, SYSTEMS, awkward_study
from tests.studies.test_coverage import FLOOR, STUDIES, identification_study
from tests.workflows.test_results import sections
from translab import api
from translab.corpus.files import File
from translab.corpus.reading import Reading
from translab.reports.contrasts import Clusters, Measures, contrast, mean_of
from translab.reports.parts import Table, number_in
from translab.studies.data import Filter
from translab.workflows import studies
from translab.workflows.studies.exports import Subject

GROUPINGS = {
    "by entry": lambda frame: frame["entry"] % 2,
    "by participant": lambda frame: frame["participant"] % 2,
    "five ways": lambda frame: frame["entry"] % 5,
}


def differences(frame, labels):
    measure = mean_of(frame["correct"], Clusters(frame["participant"], frame["entry"]))
    return contrast(Measures("", {"": measure}), frame.groupby(labels).indices).differences


@pytest.mark.parametrize("grouping", GROUPINGS)
def test_a_split_that_means_nothing_is_seldom_significant(grouping):
    rng, hits = np.random.default_rng(0), []
    for _ in range(STUDIES):
        frame = identification_study(rng, 30)
        hits.append(all(row["p_holm"] >= 0.05 for row in differences(frame, GROUPINGS[grouping](frame))))
    print(np.mean(hits))
    assert FLOOR <= np.mean(hits) < 0.995


@pytest.mark.parametrize("grouping", list(GROUPINGS)[:2])
def test_a_difference_agrees_with_a_regression_clustered_both_ways(grouping):
    frame = identification_study(np.random.default_rng(1), 300)
    frame["side"] = GROUPINGS[grouping](frame)
    (found,) = differences(frame, frame["side"])
    clusters = frame[["participant", "entry"]].to_numpy()
    fit = ols("correct ~ side", frame).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    assert -found["value"] == pytest.approx(fit.params["side"])
    assert (found["high"] - found["low"]) / 2 == pytest.approx(1.96 * fit.bse["side"], rel=0.03)


def test_every_factor_gives_its_groups_own_accuracy(translab):
    study = awkward_study("identify")
    table = api.judgments(study.name)
    for by, column in (("Domain", "domain"), ("system", "system"), ("job", "q_job"), ("q_mother_tongue",) * 2):
        found, wanted = api.results(study.name, by=by)["by"], 100 * table.groupby(column)["correct"].mean()
        assert {row["group"]: row["value"] for row in found["tests"][0]["estimates"]} == pytest.approx(wanted.to_dict())
        assert {name: one["judgments"] for name, one in found["groups"].items()} == table[
            column
        ].value_counts().to_dict()
        for row in found["tests"][0]["differences"]:
            assert row["value"] == pytest.approx(wanted[row["first"]] - wanted[row["second"]])
            assert row["low"] < row["value"] < row["high"]
    several = api.results(study.name, by="tools")["by"]
    assert {name: one["participants"] for name, one in several["groups"].items()} == {LONG: 12, "=a|b": 6}
    assert list(api.results(study.name, by="domain", groups="新闻")["by"]["groups"]) == ["新闻", "(all others)"]
    for arguments, message in (
        (["--by", "part"], "No judged entry has a part.* Use domain, system, human_name, expertise, job"),
        (["--by", "domain", "--group", "x"], "No group of domain is named x"),
        (["--system", "x"], "no system named x"),
        (["--condition", "x"], "no condition named x"),
    ):
        with pytest.raises(SystemExit, match=message):
            translab("study", "results", study.name, *arguments)


def test_a_splits_captions_count_its_own_rows_and_name_the_question(database):
    study = awkward_study("identify")
    studies.exclude(study, "P1", "a test")
    screens = sections(study, Filter(by="system"))
    for name in ("Accuracy", "Agreement"):
        table = next(part for part in screens[name].parts if part.title.endswith("the groups"))
        assert table.note.startswith(f"n = {sum(int(row['n']) for row in table.rows)} judgments")
    assert screens["Accuracy"].scope.startswith("Participants: all, without 1 excluded or replaced.")
    asked = sections(study, Filter(by="mother_tongue"))["Questionnaire"]
    assert asked.finding.startswith("By mother tongue: Share who chose “译者” for “你的职业？”")
    assert {part.note.rpartition("n = ")[2] for part in asked.parts} == {"11 participants."}
    (scale,) = (part for part in asked.parts if part.title.startswith("Mean answer") and not isinstance(part, Table))
    assert all(-2 <= mark["low"] <= mark["high"] <= 2 for mark in scale.chart["data"]["values"])


def test_several_humans_each_meet_every_system(database):
    study = awkward_study("identify")
    items = api.judgments(study.name).drop_duplicates("item")
    meetings = pd.crosstab(items["human_name"], items["system"])
    assert (set(meetings.index), set(meetings.columns)) == (set(HUMANS), set(SYSTEMS))
    assert np.ptp(meetings.to_numpy()) <= 2
    factors = {row["factor"] for row in api.results(study.name)["between_groups"]}
    assert factors == {"expertise", "system", "human translation"}
    assert {cue["human"] for cue in studies.check(studies.spec_of(study)).giveaways} == set(HUMANS)


def test_humans_against_machines_difficulty_and_comments(database):
    study = awkward_study("best-worst")
    table, found, leads = api.judgments(study.name), api.results(study.name), []
    for row in table.to_dict("records"):
        outcomes = {
            name: (name == row["best"]) - (name == row["worst"]) for name in map(row.get, [f"item{n}" for n in "1234"])
        }
        sides = [[value for name, value in outcomes.items() if name in names] for names in (HUMANS, SYSTEMS)]
        leads += [np.mean(sides[0]) - np.mean(sides[1])] if all(sides) else []
    assert (found["humans_against_machines"]["n"], found["humans_against_machines"]["value"]) == pytest.approx(
        (len(leads), np.mean(leads))
    )
    assert found["difficulty"]["value"] == pytest.approx(table["difficulty"].mean())
    screens = sections(study)
    assert f"mean difficulty is {table['difficulty'].mean():.1f}"[:-1] in screens["Difficulty"].finding
    assert f"Translation 2 = {table['item2'][0]}" in screens["Comments"].parts[0].rows[0]["What was on the screen"]


@pytest.mark.parametrize("kind", ["identify", "best-worst"])
def test_what_is_exported_is_what_was_shown(translab, tmp_path, kind):
    make_corpus(scored=True)
    study = launch(
        kind, participants=12, conditions=[{"name": "a"}, {"name": "b"}], best_worst={"sets": 4, "set_size": 3}
    )
    for number in range(12):
        Person(study, f"{number:020}", role=("expert", "non-expert")[number % 3 == 0]).finish()
    filters = "--experts", "--system", "SysBeta", "--condition", "b"
    count = translab("study", "results", study.name, *filters, "--json")["judgments"]
    translab("study", "export", study.name, tmp_path / "some.csv", *filters)
    some, everything = pd.read_csv(tmp_path / "some.csv"), api.judgments(study.name)
    assert 0 < count == len(some) < len(everything) / 2
    assert (set(some["expert"]), set(some["condition"])) == ({1}, {"b"})
    assert set(everything["total_seconds"]) == {8 * (2 + 4)}
    assert (everything["consented_at"] <= everything["stored_at"]).all()
    lines = everything["entry"].astype(int) - 1
    assert list(everything["document"] + everything["domain"]) == [
        f"doc{n // 10}{('news', 'talk')[n % 2]}" for n in lines
    ]

    (scope,) = set(some["filters"])
    assert scope.startswith("Participants: experts. ")
    assert scope.endswith(": SysBeta. Condition: b. No answer is simulated.")
    translab("study", "results", study.name, *filters, "--figures", tmp_path / "f.zip", "--report", tmp_path / "r.html")
    with zipfile.ZipFile(io.BytesIO((tmp_path / "f.zip").read_bytes())) as archive:
        parts = {
            name: archive.read(name).decode() for name in archive.namelist() if name[0].isdigit() and name[-3:] != "pdf"
        }
    lacking = [
        name for name, text in parts.items() if "Participants: experts" not in text and "no filter applies" not in text
    ]
    assert (len(parts) > 10, lacking) == (True, [])
    assert "all / all" not in "".join(parts.values())
    assert (tmp_path / "r.html").read_text().count(scope) > 5
    assert f"exported with these filters: {scope}" in translab("analyze", kind, tmp_path / "some.csv")


def test_an_empty_screen_names_the_true_cause(translab, write):
    make_corpus()
    study = launch()

    def finding(chosen):
        return sections(study, chosen)["Accuracy"].finding

    assert finding(Filter(expert=True)) == "There are no answers to show yet."
    Person(study).finish()
    assert finding(Filter(expert=True)).startswith("Nobody's expertise is known")
    Person(study, role="non-expert").finish()
    assert finding(Filter(expert=True)).startswith("No judgment fits these filters, out of 8. Participants: experts.")
    studies.exclude(study, "P2", "a test")
    assert "excluded or replaced" in finding(Filter(expert=False))
    file = write("a.csv", "participant,item,correct\n1,a,1\n2,a,0\n")
    assert "the file does not have: ppl_nmt_ht and ppl_nmt_mt" in translab("analyze", "identify", file)
    assert "no column named expert" in translab("analyze", "identify", file, "--experts")
    with pytest.raises(SystemExit, match="no column named domain"):
        translab("analyze", "identify", file, "--by", "domain")


def test_a_files_questions_split_it_whatever_marks_a_missing_answer(translab, write):
    ages = ["2.1e1", "22", "n/a", "NaN", "", *map(str, range(23, 29))]
    lines = [f"{person};{item};{item % 2};{age}" for person, age in enumerate(ages) for item in range(2)]
    file = write("a.csv", "\n".join(["participant;item;correct;Q_Age", *lines]))
    groups = translab("analyze", "identify", file, "--by", "age", "--json")["by"]["groups"]
    assert {name: one["participants"] for name, one in groups.items()} == {"up to 24": 4, "over 24": 4}


def test_table_1_has_the_corpus_scores_under_the_studys_names(translab):
    make_corpus(size=30)
    study = launch(systems=["SysBeta"])
    assert "have not been computed" in sections(study)["Automatic scores"].finding
    translab("corpus", "rename-system", "corpus", "SysBeta", "renamed")
    scores = translab("corpus", "evaluate", "corpus", "--json")["scores"]
    (row,) = sections(study)["Automatic scores"].parts[0].rows
    assert list(row.values()) == ["SysBeta", *(f"{scores[name]['renamed']['value']:.1f}" for name in ("bleu", "chrf"))]


def test_table_3_marks_what_the_papers_test_finds(translab):
    translab("demo")
    study = studies.get("Demo: human or machine")
    table = next(part for part in sections(study)["Accuracy"].parts if "Table 3" in part.note)
    found = api.results(study.name)
    cells = {
        (row["Data split"].lower(), row["Judge"], name.label): row[name]
        for row in table.rows
        for name in table.columns[2:]
    }
    for row in (row for row in found["accuracy"] if row["system"] != "all"):
        printed = [number_in(cells[row["split"], judge, row["system"]]) for judge in ("Human", "PPL_NMT", "PPL_LLM")]
        assert printed == pytest.approx([row["human"], row["ppl_nmt"], row["ppl_llm"]], abs=0.051)
    marked = {place for place, cell in cells.items() if hasattr(cell, "style")}
    significant = {
        (one["split"], one["second"].upper(), one["system"]) for one in found["comparisons"] if one["p_paper"] < 0.05
    }
    assert ("all", "PPL_NMT", "flan-t5-base") in marked <= significant


def test_the_best_worst_papers_tables(data):
    subject = Subject.of_file("best-worst", File.read(data / "published/best-worst-judgments.csv"), Reading())
    screens = dict(subject.sections(Filter()))
    summary = {
        row["Figure"]: [row[f"Translation: {name}"] for name in ("HT", "GT", "DL", "BT")]
        for row in screens["Scores"].parts[-1].rows
    }
    assert summary["Sum rating"] == ["33", "−25", "25", "−20"]
    assert summary["Sum rating without set 3"] == ["36", "−22", "10", "−17"]
    assert summary["Times selected best"] == ["24 (48%)", "7 (14%)", "15 (30%)", "4 (8%)"]
    assert summary["Total selected"] == ["37", "20", "24", "19"]
    (grid,) = screens["Grid"].parts
    picks = [cell for row in grid.rows[:10] for cell in list(row.values())[1:] if cell]
    assert (len(picks), {cell.style for cell in picks}) == (100, {"good", "bad", "neutral"})


def test_numbers_are_numbers():
    cells = ["14", "−1.25 [−2.00, 0.10]", "1,200", "†71.2*", "<0.001*", "24 (48%)", "5"]
    assert list(map(number_in, cells)) == [14, -1.25, 1200, 71.2, 0.001, 24, 5]
    table = Table("", [{"Name": f"{HUMAN} {cell}", "Value": cell} for cell in [*cells, "no variation"]], "")
    assert list(map(table.is_numeric, table.columns)) == [False, True]
