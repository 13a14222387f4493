"""A corpus on its way in: columns of text, each with a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Literal, get_args

from translab.corpus.column_names import ORIGINAL_LANGUAGE
from translab.corpus.reading import Doubt, Reading
from translab.corpus.spool import Cell, Cells, has_text
from translab.corpus.tables import column_key
from translab.engine.errors import InputError
from translab.engine.languages import english_name, find_code
from translab.engine.phrases import listed

Role = Literal["source", "human", "system", "document", "domain", "part", "ignore"]
ROLES: tuple[Role, ...] = get_args(Role)
LABELS: tuple[Role, ...] = ("document", "domain", "part")
EITHER = "It could be a person's translation or a machine's."


@dataclass(slots=True)
class Entry:
    line: int  # counted from 1
    source: str
    translations: dict[str, str]
    document: str = ""
    domain: str = ""
    part: str = ""


@dataclass
class Texts:
    """A corpus by column; all have one length."""

    sources: Cells
    humans: Mapping[str, Cells]
    systems: Mapping[str, Cells]
    labels: Mapping[str, Cells] = field(default_factory=dict)  # document, domain, part
    left_out: Sequence[str] = ()  # columns, each with its reason


@dataclass(frozen=True)
class Column:
    cells: Cells
    role: Role | None  # None where it is in doubt
    why: str = ""  # it is in doubt or left out; one that is left out with no reason is not worth a word
    name: str = ""  # as a translation, if that is not its header
    number: int | None = None  # its place in a table
    fault: str = ""  # why it cannot be used


@dataclass
class Sheet:
    name: str  # of its file
    columns: dict[str, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())).cells)

    def add(self, header: str, column: Column) -> None:
        if header in self.columns:
            raise InputError(f"{self.name}: two columns or files are named {header}. Rename one.")
        self.columns[header] = column

    @classmethod
    def of_rows(cls, name: str, rows: Sequence[Mapping[str, Cell]], roles: Mapping[str, Role]) -> Sheet:
        return cls(name, {header: Column([row.get(header) for row in rows], role) for header, role in roles.items()})

    def originals(self, reading: Reading) -> Sheet:
        """Only the sentences that were first written in the source language."""
        marks = list(self.columns[ORIGINAL_LANGUAGE].cells) if ORIGINAL_LANGUAGE in self.columns else []
        if not any(marks):
            raise InputError(f"{self.name} does not say in which language its sentences were first written.")
        language = english_name(reading.languages[0])
        keep = [bool(mark and find_code(reading.languages[0], [mark])) for mark in marks]
        if not any(keep):
            raise InputError(f"No sentence of {self.name} was first written in {language}.")
        reading.leave_out(keep.count(False), "entry", f"of {self.name} not first written in {language}")
        kept = {header: replace(one, cells=list(compress(one.cells, keep))) for header, one in self.columns.items()}
        return Sheet(self.name, kept)

    def header_of(self, wanted: str) -> str:
        """By its header or name, in any letter case, or by its number."""
        if wanted in self.columns:
            return wanted
        key = column_key(wanted)
        alike = [header for header, one in self.columns.items() if key in map(column_key, (header, one.name or header))]
        alike += [header for header, one in self.columns.items() if key == str(one.number)]
        if not alike:
            raise InputError(f"{self.name} has no column {wanted}. It has: {listed(list(self.columns), 40)}.")
        return alike[0]

    def _roles(self, chosen: Mapping[str, Role | None]) -> dict[str, Role | None]:
        roles = {header: column.role for header, column in self.columns.items()}
        if "source" in chosen.values():
            roles |= {header: "ignore" for header, role in roles.items() if role == "source"}
        roles |= {self.header_of(wanted): role for wanted, role in chosen.items()}
        for role in ("source", *LABELS):
            if len(having := [header for header in roles if roles[header] == role]) > 1:
                raise Doubt(f"{self.name} has more than one {role} column: {listed(having)}.", "roles")
        if "source" not in roles.values():
            raise Doubt(f"{self.name} has no column named as the source. It has: {listed(list(roles))}.", "source")
        if open_ones := [header for header, role in roles.items() if role is None]:
            why = self.columns[open_ones[0]].why
            raise Doubt(f"{self.name}: the role of {listed(open_ones)} is not clear. {why}".strip(), "roles")
        return roles

    def texts(self, chosen: Mapping[str, Role | None] = {}) -> Texts:
        """`chosen` overrules the guessed roles."""
        having: dict[Role | None, dict[str, Cells]] = {role: {} for role in ROLES}
        left_out: dict[str, list[str]] = {}
        for header, role in self._roles(chosen).items():
            column = self.columns[header]
            name = column.name or header
            if role == "ignore":
                why = column.why if column.role == "ignore" else "as you chose"
                left_out.setdefault(why, []).append(header)
            elif column.fault:
                raise InputError(column.fault)
            elif role in ("human", "system") and name in having["human"] | having["system"]:
                raise InputError(f"{self.name}: two translations are named {name}. Rename one.")
            having[role][name] = column.cells
        ((name, sources),) = having["source"].items()
        if not has_text(sources):
            raise InputError(f"{self.name} has no text in its column {name}.")
        labels: dict[str, Cells] = {role: cells for role in LABELS for cells in having[role].values()}
        reasons = [f"{_columns(some)} ({why})" for why, some in left_out.items() if why]
        return Texts(sources, having["human"], having["system"], labels, reasons)


def _columns(headers: list[str]) -> str:
    named = listed([header.removeprefix("Column ") for header in headers])
    return f"the column{'s' * (len(headers) > 1)} {named}"
