"""A table of judgments as R, Qualtrics or a spreadsheet writes it, read as labels, truth values and numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, islice

import numpy as np

from translab.corpus.containers import unpacked
from translab.corpus.files import File
from translab.corpus.reading import Doubt, Reading
from translab.corpus.searching import folded
from translab.corpus.sheets import LABELS
from translab.corpus.spool import Cell
from translab.corpus.spreadsheets import unprotect
from translab.corpus.tables import column_key, read_table
from translab.engine.errors import InputError
from translab.engine.phrases import listed
from translab.studies.kind import FileFormat
from translab.studies.kinds import file_formats

_TRUTH = dict.fromkeys(("1", "1.0", "1,0", "true", "t", "yes", "y", "wahr", "ja", "verdadero", "sí", "vrai"), 1.0)
_TRUTH |= dict.fromkeys(("0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "nein", "falso", "faux"), 0.0)
_MISSING = {"", "na", "<na>", "n/a", "#n/a", "nan", "null", "none"}
_SEEN_UNANSWERED = "-99"  # Qualtrics' code
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
# Each stands in where the file has no column of the proper name.
_ALIASES = dict.fromkeys(("participantid", "subject(id)?", "respondent(id)?", "responseid"), "participant")


def _by_key(names: Iterable[str], file_format: FileFormat) -> dict[str, str]:
    keys = {column_key(name): name for name in names}
    for pattern, proper in {**file_format.aliases, **_ALIASES}.items():
        found = {match.expand(proper): name for key, name in keys.items() if (match := re.fullmatch(pattern, key))}
        if keys.keys().isdisjoint(found):
            keys |= found
    return keys


class JudgmentTable:
    def __init__(self, file: File, reading: Reading, kind: str, exact_labels: bool = False) -> None:
        self._exact_labels = exact_labels  # as Translab wrote them, so two spellings are two labels
        # Every kind's columns are looked for, so that a file of another kind is refused as that.
        formats = file_formats()
        required = formats[kind].required

        def lacking(names: Iterable[str], file_format: FileFormat) -> list[str]:
            keys = _by_key(names, file_format)
            return [column for column in file_format.required if column not in keys]

        def evidence(cells: list[Cell]) -> int:
            names = [cell[:100] for cell in cells if cell]
            found = {name: len(one.required) - len(lacking(names, one)) for name, one in formats.items()}
            return 10 if found[kind] == len(required) else max(found.values())

        self.file = unpacked(file, reading)
        self._reading, problem = reading, f"{self.file.name} has no header row with the columns "
        try:
            table = read_table(self.file, evidence, reading, problem + f"{', '.join(required)}.", exact=True)
        except Doubt as doubt:
            raise InputError(str(doubt)) if doubt.topic == "header" else doubt from None
        finally:
            reading.questions.pop("header", None)  # these columns are known by their names alone
        self._table, self.columns, self.marks_missing = (
            table,
            _by_key(table.columns, formats[kind]),
            table.marks_missing,
        )
        if missing := lacking(table.columns, formats[kind]):
            for name, other in formats.items():
                if not lacking(table.columns, other):
                    raise InputError(
                        f"{self.file.name} holds judgments of another kind. Analyse it as “{other.title}” ({name})."
                    )
            raise InputError(
                f"{self.file.name} lacks the column{'s' * (len(missing) > 1)} {', '.join(missing)}. "
                f"It has: {listed(list(table.columns), 30)}."
            )
        self._kept, self._lines = [True] * len(table.lines), list(table.lines)
        self._cells: dict[str, list[str]] = {}
        self._drop_qualtrics_rows()

    def has(self, name: str) -> bool:
        return column_key(name) in self.columns

    def fail(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.file.name}, line {self._lines[row]}: {problem}.")

    @property
    def headers(self) -> list[str]:
        return list(self._table.columns)

    def text(self, name: str) -> list[str]:
        if (header := name if name in self._table.columns else self.columns.get(column_key(name))) is None:
            return [""] * len(self._lines)
        if header in self._table.faults:
            raise InputError(self._table.faults[header])
        if header not in self._cells:
            cells = compress(self._table.columns[header], self._kept)
            self._cells[header] = [unprotect(cell).strip() if cell else "" for cell in cells]
        return self._cells[header]

    def _drop(self, unwanted: Sequence[bool], noun: str, why: str) -> None:
        if not any(unwanted):
            return
        if all(unwanted):
            raise InputError(f"{self.file.name} has no row with an answer.")
        lines = [str(line) for line in compress(self._lines, unwanted)]
        self._reading.leave_out(len(lines), noun, f"{why}(line{'s' * (len(lines) > 1)} {listed(lines, 5)})")
        wanted = [not one for one in unwanted]
        self._lines = list(compress(self._lines, wanted))
        self._cells = {header: list(compress(cells, wanted)) for header, cells in self._cells.items()}
        verdicts = iter(wanted)
        self._kept = [kept and next(verdicts) for kept in self._kept]

    def _drop_qualtrics_rows(self) -> None:
        """Under its header stand the questions' wording and, in a CSV file, their ids."""
        starts = [[cell or "" for cell in islice(cells, 2)] for cells in self._table.columns.values()]
        ids = [row for cells in starts for row, cell in enumerate(cells) if cell.startswith('{"ImportId"')]
        worded = any(cells[0] in ("Response ID", "ResponseID", "Start Date") for cells in starts)
        if count := max(ids) + 1 if ids else int(worded):
            self._drop([row < count for row in range(len(self._lines))], "further header row", "of Qualtrics ")
            previews = zip(self.text("status"), self.text("distribution channel"), strict=True)
            trials = [
                status in ("Survey Preview", "Survey Test") or way in ("preview", "test") for status, way in previews
            ]
            self._drop(trials, "preview", "of the survey ")

    def drop_unanswered(self, names: Sequence[str]) -> None:
        """Where one answer is asked for, any word for a missing value counts."""
        absent = {*_MISSING, _SEEN_UNANSWERED} if len(names) == 1 else {"", _SEEN_UNANSWERED}
        rows = zip(*map(self.text, names), strict=True)
        self._drop([any(cell.casefold() in absent for cell in row) for row in rows], "unanswered row", "")

    def labels(self, *names: str, required: bool = False, side_by_side: int = 0) -> list[list[str]]:
        """Columns that share their labels, each in its commonest spelling. The first `side_by_side` show a set."""
        columns = [self.text(name) for name in names]
        if required and "" in columns[0]:
            raise self.fail(columns[0].index(""), f"{names[0]} is empty")
        spellings: dict[str, list[str]] = {}
        for label, _ in Counter(chain(*columns)).most_common():
            spellings.setdefault(folded(label), []).append(label)
        usual = {label: alike[0] for alike in spellings.values() for label in alike[1:]}
        if not usual or self._exact_labels:
            return columns
        for row, shown in enumerate(zip(*columns[:side_by_side], strict=True)):
            for label in shown:
                if twin := next((one for one in shown if one != label and folded(one) == folded(label)), None):
                    problem = f"{label!r} and {twin!r} differ only in letter case or Unicode form, yet share a set"
                    raise self.fail(row, f"{problem}. If they are two items, rename one")
        merged = [" = ".join(alike) for alike in spellings.values() if len(alike) > 1]
        self._reading.remarks.append(
            f"Labels that differ only in letter case or Unicode form are one: {listed(merged, 5)}."
        )
        return [[usual.get(cell, cell) for cell in cells] for cells in columns]

    def _parsed(self, name: str, parse: Callable[[str], float], expected: str) -> list[float]:
        cells, values = self.text(name), {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = np.nan if cell.casefold() in _MISSING else parse(cell)
            except KeyError, ValueError:
                raise self.fail(cells.index(cell), f"{name} is {cell!r}, but must be {expected}") from None
        return [values[cell] for cell in cells]

    def truth(self, name: str) -> list[float]:
        return self._parsed(name, lambda cell: _TRUTH[folded(cell)], "1 or 0, true or false, or yes or no")

    def numbers(self, name: str, low: float, high: float, expected: str) -> list[float]:
        cells = self.text(name)
        commas = [cell for cell in cells if "," in cell]
        if commas and (any("." in cell for cell in cells) or all(map(_THOUSANDS.fullmatch, commas))):
            raise self.fail(
                cells.index(commas[0]),
                (
                    f"{name} is {commas[0]!r}, where the comma could mark decimals or thousands. "
                    "Write numbers without a thousands mark"
                ),
            )

        def parse(cell: str) -> float:
            value = float(cell.replace(",", ".").replace("−", "-"))
            if not low <= value <= high:
                raise ValueError(cell)
            return value

        return self._parsed(name, parse, expected)

    def shared_columns(self) -> dict[str, object]:
        return {
            "expert": self.truth("expert"),
            "condition": self.labels("condition")[0],
            "included": [value != 0 for value in self.truth("included")],
            "simulated": [value == 1 for value in self.truth("simulated")],
            "source": self.text("source"),
            **{name: self.labels(name)[0] for name in LABELS},
            **({"finished": [value != 0 for value in self.truth("finished")]} if self.has("finished") else {}),
        }
