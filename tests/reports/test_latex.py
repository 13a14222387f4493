"""What is exported compiles, fits its page and loses no letter."""

import io
import re
import subprocess
import zipfile

import pytest

from tests.programs import program
from tests.reports.awkward import awkward_study
from translab.reports.parts import Grouped, Screen, Styled, Table
from translab.reports.publishing import Document
from translab.studies.data import Filter
from translab.studies.kinds import all_kinds
from translab.workflows.studies.exports import Subject

FAULTS = re.compile(r"^(?:!|Overfull|Missing character|LaTeX Warning: Float too large).*", re.MULTILINE)


def compiled(document, folder, engine="lualatex"):
    zipfile.ZipFile(io.BytesIO(document.latex_zip())).extractall(folder)
    return typeset(folder, engine)


def typeset(folder, engine):
    """The faults in TeX's log, and the text of the PDF."""
    command, reader = [program(engine), "-interaction=nonstopmode", "-no-shell-escape", "main"], program("pdftotext")
    ended = subprocess.run(command, cwd=folder, capture_output=True)
    faults = FAULTS.findall((folder / "main.log").read_text(errors="replace")) + ["it failed"] * bool(ended.returncode)
    return faults, subprocess.run([reader, "-layout", "main.pdf", "-"], cwd=folder, capture_output=True).stdout.decode()


@pytest.mark.parametrize("kind", all_kinds())
def test_every_kind_with_chinese_arabic_and_long_names(database, tmp_path, kind):
    subject = Subject.of(awkward_study(kind))
    whole, split = subject.document(Filter()), subject.sections(Filter(by="domain"))
    compared = [(name, screen) for name, screen in split if ":" not in name]
    document = Document(whole.title, [*whole.sections, *compared], whole.notices, whole.texts)
    faults, text = compiled(document, tmp_path / "tex")
    assert faults == []
    assert "你的职业" in text
    assert "??" not in text
    parts = sum(len(screen.parts) for _, screen in document.sections)
    assert (tmp_path / "tex/main.tex").read_text().count("\\input{") == 1 + parts


def test_no_row_or_column_falls_off_the_page_and_plain_tables_need_no_luatex(tmp_path):
    long = [{"Bin": f"row{number}x", "Mean": f"−{number}.5"} for number in range(120)]
    wide = {Grouped(f"Set {number // 4}", f"col{number}x"): Styled("+3", "good") for number in range(60)}
    tables = [Table("Long", long, ""), Table("Wide", [{"Participant": "P1", **wide}], "")]
    faults, text = compiled(Document("Größe", [("Tables", Screen("", tables))]), tmp_path, "pdflatex")
    assert faults == []
    assert (len(set(re.findall(r"row\d+x", text))), len(set(re.findall(r"col\d+x", text)))) == (120, 60)
    assert "−119.5" in text
    inputs = "".join(rf"\input{{{path.stem}}}" for path in sorted(tmp_path.glob("0*.tex")))
    paper = rf"\documentclass[twocolumn]{{article}}\input{{preamble}}\begin{{document}}Text.{inputs}\end{{document}}"
    (tmp_path / "main.tex").write_text(paper)
    faults, text = typeset(tmp_path, "pdflatex")
    assert (faults, len(set(re.findall(r"row\d+x", text)))) == ([], 120)
