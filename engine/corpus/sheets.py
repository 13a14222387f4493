"""A corpus on its way in: columns of text, each with a role."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal, Protocol, get_args

from ..errors import InputError
from ..languages import english_name, find_code
from .tables import column_key

Role = Literal["source", "human", "system", "document", "domain", "part", "ignore"]
ROLES: tuple[Role, ...] = get_args(Role)
LABELS: tuple[Role, ...] = ("document", "domain", "part")
ORIGINAL_LANGUAGE = "origlang"

_NAMED: dict[Role, re.Pattern[str]] = {
    "source": re.compile(r"source(text|sentence)?|src|original"),
    "human": re.compile(r"(ref|reference|human|ht|target|tgt)(translation|text)?[a-d\d]?"),
    "document": re.compile(r"doc(ument)?(id)?"),
    "domain": re.compile("domain"),
    "part": re.compile("part"),
    "ignore": re.compile(rf"(seg|segment)?id|(translab)?line|index|no|(note|remark|comment)s?|{ORIGINAL_LANGUAGE}|"),
}
_STATED = re.compile(r"(human|system): (.+)", re.DOTALL)


class Column(Protocol):
    """None stands where a file has no translation at all, which is not the same as an empty one."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[str | None]: ...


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

    sources: Column
    humans: Mapping[str, Column]
    systems: Mapping[str, Column]
    labels: Mapping[str, Column] = field(default_factory=dict)  # document, domain, part


def role_by_name(header: str, source_lang: str, target_lang: str) -> tuple[str, Role]:
    """A table column's name and role. A header such as `human: Ana` states both."""
    if stated := _STATED.fullmatch(header):
        return stated[2], "human" if stated[1] == "human" else "system"
    key = column_key(header)
    languages: dict[Role, str] = {"source": source_lang, "human": target_lang}
    for role, tag in languages.items():
        if key in (column_key(tag), column_key(english_name(tag))):
            return header, role
    return header, next((role for role, pattern in _NAMED.items() if pattern.fullmatch(key)), "system")


def is_source_name(header: str) -> bool:
    return bool(_NAMED["source"].fullmatch(column_key(header)))


@dataclass
class Sheet:
    name: str  # of its file
    columns: dict[str, Column] = field(default_factory=dict)
    roles: dict[str, Role] = field(default_factory=dict)  # guessed

    def add(self, name: str, role: Role, column: Column) -> None:
        if name in self.columns:
            raise InputError(f"{self.name}: two columns or files are named {name}. Rename one.")
        self.columns[name], self.roles[name] = column, role

    @classmethod
    def of_rows(cls, name: str, rows: Sequence[Mapping[str, str | None]], roles: Mapping[str, Role]) -> "Sheet":
        return cls(name, {column: [row.get(column) for row in rows] for column in roles}, dict(roles))

    def originals(self, source_lang: str) -> "Sheet":
        """Only the sentences that were first written in the source language."""
        marks = list(self.columns.get(ORIGINAL_LANGUAGE, ()))
        if not any(marks):
            raise InputError(f"{self.name} does not say in which language its sentences were first written.")
        keep = [bool(mark and find_code(source_lang, [mark])) for mark in marks]
        if not any(keep):
            raise InputError(f"No sentence of {self.name} was first written in {english_name(source_lang)}.")
        return Sheet(self.name, {name: list(compress(cells, keep)) for name, cells in self.columns.items()}, self.roles)

    def texts(self, chosen: Mapping[str, Role] = {}) -> Texts:
        """`chosen` overrules the guessed roles."""
        roles = dict(self.roles)
        if "source" in chosen.values():
            roles |= {name: "ignore" for name, role in roles.items() if role == "source"}
        for wanted, role in chosen.items():
            alike = [name for name in roles if column_key(name) == column_key(wanted)]
            if not alike:
                raise InputError(f"{self.name} has no column {wanted}. It has: {', '.join(roles)}.")
            roles[wanted if wanted in roles else alike[0]] = role
        having = {role: {name: self.columns[name] for name in roles if roles[name] == role} for role in ROLES}
        for role in ("source", *LABELS):
            if len(having[role]) > 1:
                raise InputError(f"{self.name} has more than one {role} column: {', '.join(having[role])}.")
        if not having["source"]:
            raise InputError(f"{self.name} has no source column. It has: {', '.join(roles)}.")
        ((name, sources),) = having["source"].items()
        if not any(text and text.strip() for text in sources):
            raise InputError(f"{self.name} has no text in its column {name}.")
        labels: dict[str, Column] = {role: column for role in LABELS for column in having[role].values()}
        return Texts(sources, having["human"], having["system"], labels)
