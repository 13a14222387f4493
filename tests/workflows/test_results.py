import io
import json
import re
import zipfile
from collections import Counter

import openpyxl
import pytest

from tests.participants import PRESETS, Person, launch, make_corpus
from translab.corpus.sheets import Texts
from translab.reports.parts import Table
from translab.studies.data import Filter
from translab.studies.kinds.translate.spec import MODES
from translab.workflows import studies
from translab.workflows.corpora import imports
from translab.workflows.studies.exports import Subject

KINDS = ["identify", "best-worst"]
QUESTIONS = [
    {
        "id": "job",
        "type": "single",
        "text": "Job?",
        "options": ["=translator", "other"],
        "expert_options": ["=translator"],
    },
    {"id": "ease", "type": "scale", "text": "Ease?", "min": 1, "max": 5},
]


def sections(study, chosen=Filter()):  # noqa: B008
    return dict(Subject.of(studies.refreshed(study)).sections(chosen))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("settings", [PRESETS["training"] | {"participants": 12}, {"kind": "best-worst"}], ids=KINDS)
def test_analyze_reads_what_export_writes(translab, tmp_path, settings, suffix):
    make_corpus(scored=True)
    study = launch(**settings, before=QUESTIONS)
    for number in range(6):
        Person(study, f"{number:020}").finish()
    studies.exclude(study, "P1", "a test")
    translab("study", "export", study.name, tmp_path / f"out.{suffix}")
    direct, again = (
        translab("study", "results", study.name, "--json"),
        translab("analyze", settings["kind"], tmp_path / f"out.{suffix}", "--json"),
    )
    assert direct["participants"] == 5

    # A workbook keeps 16 digits.
    assert again == json.loads(json.dumps(direct), parse_float=lambda text: pytest.approx(float(text), abs=1e-7))


@pytest.mark.parametrize("scored", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_too_little_data_is_said_in_words(translab, tmp_path, kind, scored):
    make_corpus(scored=scored)
    study = launch(kind, before=QUESTIONS, conditions=[{"name": "a"}, {"name": "b"}], participants=12)

    def alike(step):
        order = sorted(range(len(step.get("texts", ()))), key=lambda index: not step["texts"][index].endswith("Haus"))
        return {"agree": True, "job": "other", "ease": 3, "best_rating": 0, "worst_rating": 0} | dict(
            zip(step["picks"], order, strict=False)
        )

    def check():
        text = translab("study", "results", study.name)
        assert not re.search(r"\b(nan|none|inf)\b", text, re.IGNORECASE)
        assert translab("study", "results", study.name, "--json")["simulated_judgments"] == 0
        translab("study", "export", study.name, tmp_path / "out.csv")
        assert sections(study, Filter(expert=True))
        return text

    assert "no answers to show yet" in check()
    first = Person(study)
    step = first.send(("consent", {"agree": True}), ("before", {"job": "other", "ease": 1}), ("example", {}))["steps"][
        3
    ]
    first.send((step["id"], alike(step)))
    assert "at least two participants" in check()
    for _ in range(5):
        Person(study).finish(alike)
    assert ("alpha is undefined" if kind == "identify" else "too small for reliable intervals") in check()


def shown(judgment):
    return [name for column, name in judgment.items() if re.fullmatch(r"item\d", column) and name]


def count_behind(title, row, column, judgments):
    """How many of the exported judgments a table's cell speaks of, going by the row's labels alone."""
    if split := row.get("Split") or row.get("Data split"):
        wanted = {"all": (True, False, None), "experts": (True,), "non-experts": (False,)}[split.lower()]
        judgments = [one for one in judgments if one["expert"] in wanted]
    if "Bin" in row:
        size, larger = divmod(len(judgments), 20)
        return size + (int(row["Bin"]) <= larger)
    if title.startswith("Agreement"):
        raters = Counter((one["group"], one["item"]) for one in judgments)
        return sum(count for (group, _), count in raters.items() if count > 1 and row["Group"] in ("all", str(group)))

    def belongs(one):
        if "mode" in one:
            label = MODES[one["mode"]]
            is_theirs = row.get("Participant", one["participant"]) == one["participant"]
            return is_theirs and label == row.get("Mode", label if column == "Participant" else column)
        if "Judge" in row:
            return getattr(column, "label", one["system"]) == one["system"]
        if "Group" in row:
            expertise = {1: "experts", 0: "non-experts"}.get(one["expert"])
            return row["Group"] in (one["system"], expertise) and row.get("Of", one["system"]) == one["system"]
        if "System" in row:
            return row["System"] in ("all systems", one["system"])
        if "Participant" in row:
            is_theirs = row["Participant"] in (one["participant"], "Sum", "Best", "Worst")
            return is_theirs and getattr(column, "group", None) in (None, f"Set {one['set']}")
        if "Set" in row:
            return str(one["set"]) == row["Set"]
        if title == "Pairwise wins":
            return {row["First"], row["Second"]} <= set(shown(one))
        if title == "Position bias":
            return shown(one).index(one[row["Pick"]]) + 1 == int(row["Position"])
        return row["Translation"] in ([one[column.lower()]] if column in ("Best", "Worst") else shown(one))

    return sum(map(belongs, judgments))


def marks_of(figure):
    if figure.interactive:
        return [(one[0], one[-1]) for trace in figure.interactive["data"] for one in trace.get("customdata", ())]
    marks = figure.chart["data"]["values"]  # a position's n is what its share is of
    return [(one["key"], round(one["n"] * (one["value"] / 100 if "position" in one else 1))) for one in marks]


def test_every_mark_and_cell_leads_to_its_sentences(translab, tmp_path):
    translab("demo")
    checked = set()
    for study in studies.all_studies():
        translab("study", "export", study.name, tmp_path / "out.jsonl")
        judgments = list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()))
        for part in (part for screen in sections(study).values() for part in screen.parts if part.behind):
            assert "n = " in part.note
            if isinstance(part, Table):
                found = [
                    (
                        part.subset(part.row_name(index), json.loads(json.dumps(column))),
                        count_behind(part.title, row, column, judgments),
                    )
                    for index, row in enumerate(part.rows)
                    for column in row
                ]
            else:
                found = [(part.behind[key](), count) for key, count in marks_of(part)]
            assert [len(subset.frame) for subset, _ in found] == [count for _, count in found], part.title
            for subset in {subset.label: subset for subset, count in found if count}.values():
                (example,) = subset.examples(0, 1)
                assert example.source
                assert example.candidates[0].text
                checked.add(part.title)
    assert checked >= {
        "The bins",
        "Agreement on shared entries",
        "Orders shown",
        "Position bias",
        "Participant by translation",
    }


def test_users_text_stays_text_in_every_file(translab, tmp_path):
    names = ["<script>alert(1)</script>", "=cmd|x", "50%_\\input{x}"]
    columns = {name: [f"=SUM({name}) {line}\x0b" for line in range(5)] for name in names}
    imports.store("corpus", "en", "de", Texts([f"@source {line}" for line in range(5)], {}, columns))
    study = launch(
        "best-worst",
        name="<b>study</b>",
        best_worst={"set_size": 3},
        access="prolific",
        completion_code="x",
        uniform_typography=False,
    )
    person = Person(study, prolific={"pid": "PROLIFIC1"})
    person.finish(lambda step: person.respond(step) | {"comment": "+1 <img src=x>"})
    for name in ("out.csv", "out.xlsx"):
        translab("study", "export", study.name, tmp_path / name)
    text = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    assert not re.search(r'(^|,)"?[=+@]', text, re.MULTILINE)
    assert "PROLIFIC1" not in text
    assert set(translab("analyze", "best-worst", tmp_path / "out.csv", "--json")["systems"]) == set(names)
    assert all(cell.data_type != "f" for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row)
    translab("study", "export", study.name, tmp_path / "people.csv", "--prolific-ids", "--participants")
    assert "PROLIFIC1" in (tmp_path / "people.csv").read_text(encoding="utf-8")

    translab(
        "study", "results", study.name, "--report", tmp_path / "report.html", "--figures", tmp_path / "figures.zip"
    )
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"<script|<img|<b>|\bsrc=\"|href=", report)
    assert "each participant judged 5 of 5 sets of 3 translations" in report
    assert "<svg" in report
    with zipfile.ZipFile(io.BytesIO((tmp_path / "figures.zip").read_bytes())) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files["01-scores-counting-scores.pdf"].startswith(b"%PDF")
    assert files["01-scores-counting-scores.svg"].startswith(b"<svg")
    assert rb"50\%\_\textbackslash{}input\{x\}" in files["02-scores-scores-picks-and-ratings.tex"]


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("identify", "participant,item,correct\n1,a,maybe", "line 2: correct is 'maybe'"),
        ("identify", "participant,item,correct\n1,a,1\n1,a,0", "line 3: this participant has already answered"),
        ("identify", "participant;item;correct;ppl_nmt_ht\n1;a;1;1,234", "decimals or thousands"),
        ("identify", "participant,item,correct,ppl_nmt_ht\n1,a,1,-2", "must be a positive number"),
        ("best-worst", "item1,item2,item3,best,worst\na,b,c,d,a", "best is 'd'"),
        ("best-worst", "item1,item2,item3,best,worst\na,b,c,a,a", "the same item"),
        ("best-worst", "item1,item2,best\na,b,a", "lacks the column worst. It has: item1, item2, best"),
    ],
)
def test_bad_judgment_files(translab, tmp_path, kind, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(SystemExit, match=message):
        translab("analyze", kind, tmp_path / "a.csv")


def test_judgments_from_a_german_spreadsheet(translab, tmp_path):
    content = (
        "Umfrage\r\nParticipant;Item;Correct;PPL NMT HT;PPL NMT "
        "MT\r\nJürgen;1;WAHR;10,5;9,75\r\n;;;;\r\nJürgen;2;FALSCH;2;2\r\n"
    )
    (tmp_path / "a.csv").write_bytes(content.encode("cp1252"))
    (row,) = translab("analyze", "identify", tmp_path / "a.csv", "--json")["accuracy"]
    assert (row["human"], row["ppl_nmt"], row["ppl_llm"]) == (50, 75, None)


def test_every_screen_counts_the_same_people_and_words(translab):
    make_corpus(size=3)
    study = launch("best-worst", before=QUESTIONS)
    for _ in range(3):
        Person(study).finish()
    Person(study).send(("consent", {"agree": True}), ("before", {"job": "other", "ease": 1}), ("example", {}))
    found = sections(study)
    assert "by 3 participants" in Subject.of(studies.current(study)).methods(Filter())
    assert found["Questionnaire"].finding.startswith("Of the 3 participants with judgments, 3 answered")
    words = sum(int(row["Words"]) for row in found["Sets"].parts[1].rows if row["Text"] == "(source)")
    assert words == translab("corpus", "count", "corpus", "--json")["source"]["words"] == 12


def test_the_perplexity_screen_sets_judged_texts_apart(database):
    make_corpus(scored=True)
    Person(study := launch()).finish()
    screen = sections(study)["Perplexity"]
    assert screen.finding.endswith("This covers all 32 texts of the design; 24 have no judgment.")
    assert [sum(int(row["n"]) for row in table.rows) for table in screen.parts[-2:]] == [2 * 32, 2 * 8]


def test_scores_name_the_empty_translations(translab):
    outputs = {"full": ["a b c d"] * 3, "gappy": ["a b c d", " ", ""]}
    imports.store("c", "en", "de", Texts(["x", "y", "z"], {"ref": ["a b c d", "a b c d", ""]}, outputs))
    assert translab("corpus", "evaluate", "c", "--json")["empty"] == {"gappy": 1}
    assert "Empty translations count as wrong, and worsen their system's scores: 1 of gappy." in translab(
        "corpus", "evaluate", "c"
    )
