"""Tables from CSV, TSV, XLSX and JSON Lines, with every cell as the text that was typed."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest

from ..errors import InputError
from .files import MAX_FILE_BYTES, File, Lines

Record = tuple[int, list[str]]  # the line in the file, and its cells

_HEADER_WITHIN_ROWS = 30
_MOST_COMPRESSION = 200
_QUOTED = re.compile(r'"(?:[^"]|"")*"')


class NoHeader(InputError):
    pass


@dataclass(frozen=True)
class Table:
    columns: dict[str, Sequence[str]]
    lines: list[int]  # where each row ends in the file


def column_key(name: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def _filled(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if "".join(record[1]).strip() not in ("", "```"))


def _delimited(file: File, text: str, delimiter: str, strict: bool, spaced: bool = False) -> Iterator[Record]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, strict=strict, skipinitialspace=spaced)
    start = 1
    try:
        for record in reader:
            start = reader.line_num + 1
            yield reader.line_num, record
    except csv.Error as error:
        if strict:
            raise InputError(
                f"{file.name}, line {start}: a quotation mark is not closed or not doubled, "
                f"or a cell is too long ({error})."
            ) from error


def _records(file: File, text: str, delimiter: str, spaced: bool) -> list[Record]:
    """Spreadsheets quote the cells of a TSV file, but most scripts do not, and their quotation marks are text."""
    if delimiter != "\t":
        return list(_delimited(file, text, delimiter, True, spaced))
    plain = [(line, row.split("\t")) for line, row in enumerate(re.split(r"\r\n?|\n", text), 1)]
    quoted = [cell for _, cells in plain for cell in cells if cell.startswith('"')]
    regular = len({len(cells) for _, cells in _filled(plain) if len(cells) > 1}) == 1
    if regular and not all(_QUOTED.fullmatch(cell) for cell in quoted):
        with suppress(InputError):
            if len({len(cells) for _, cells in _filled(plain)}) > 1:  # a cell with line breaks
                return list(_delimited(file, text, delimiter, True, spaced))
        return plain
    return list(_delimited(file, text, delimiter, True, spaced))


def _cell(value: object) -> str:
    return "" if value is None else str(value)


def _sheets(file: File) -> list[list[Record]]:
    import openpyxl  # slow to import, and most files do not need it
    from openpyxl.utils.escape import unescape

    content = file.head()
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > min(MAX_FILE_BYTES, _MOST_COMPRESSION * len(content)):
            raise InputError(f"{file.name} would unpack to {unpacked // 10**6:,} MB, which is over the limit.")
        sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        return [
            [(line, [unescape(_cell(value)) for value in row]) for line, row in enumerate(sheet.values, 1)]
            for sheet in sheets
        ]
    except InputError:
        raise
    except Exception as error:  # the zip, XML and workbook readers share no error type
        raise InputError(f"{file.name} is not a readable Excel workbook ({error}). Save it as XLSX or CSV.") from error


def _json_lines(file: File) -> list[Record]:
    objects = {}
    for line, text in enumerate(Lines(file), 1):
        try:
            if text.strip():
                objects[line] = json.loads(text, parse_int=str, parse_float=str)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{file.name}, line {line}: not valid JSON ({error}).") from error
        if line in objects and (
            not isinstance(objects[line], dict)
            or any(isinstance(value, dict | list) for value in objects[line].values())
        ):
            raise InputError(
                f"{file.name}, line {line}: each line must be one object whose values are texts or numbers."
            )
    names = list(dict.fromkeys(name for found in objects.values() for name in found))
    return [(0, names), *((line, [_cell(found.get(name)) for name in names]) for line, found in objects.items())]


def read_table(file: File, is_header: Callable[[list[str]], bool], wanted: str, languages: Sequence[str] = ()) -> Table:
    """The table under the first row whose column keys satisfy `is_header`. `wanted` describes that row to the user."""

    def header_of(records: Iterable[Record]) -> Record | None:
        return next(
            (
                record
                for record in islice(_filled(records), _HEADER_WITHIN_ROWS)
                if is_header(list(map(column_key, record[1])))
            ),
            None,
        )

    if file.head(4) == b"PK\x03\x04":
        candidates = [sheet for sheet in _sheets(file) if header_of(sheet)]
        if len(candidates) > 1:
            raise InputError(
                f"{file.name} has {len(candidates)} sheets with {wanted}. Save the one you mean as a file of its own."
            )
    elif file.name.lower().endswith((".jsonl", ".ndjson")):
        candidates = [_json_lines(file)]
    else:
        text = file.text(languages)
        starts = [
            (found[0], -len(found[1]), mark, all(name.startswith(" ") for name in found[1][1:]))
            for mark in ",;\t|"
            if (found := header_of(_delimited(file, text[:1_000_000], mark, False)))
        ]
        # A space after each separator of the header is the file's style, and not part of its texts.
        candidates = [_records(file, text, mark, spaced) for *_, mark, spaced in sorted(starts)[:1]]
    header = header_of(candidates[0]) if candidates else None
    if header is None:
        raise NoHeader(f"{file.name} has no header row with {wanted}.")
    return _under(
        file,
        header[1],
        [record for record in _filled(candidates[0]) if record[0] > header[0] and record[1] != header[1]],
    )


def _under(file: File, header: list[str], body: list[Record]) -> Table:
    if not body:
        raise InputError(f"{file.name} has a header but no rows.")
    table = Table({}, [line for line, _ in body])
    for index, column in enumerate(zip_longest(header, *(cells for _, cells in body), fillvalue="")):
        name, cells = column[0].strip(), column[1:]
        if name.casefold() in map(str.casefold, table.columns):
            raise InputError(f"{file.name} has two columns named {name}.")
        if name:
            table.columns[name] = cells
            continue
        for line, cell in zip(table.lines, cells, strict=True):
            if cell.strip() and not (index == 0 and cell.strip().isdigit()):  # pandas puts row numbers there
                raise InputError(
                    f"{file.name}, line {line}: column {index + 1} holds text but has no name. "
                    "A cell that contains the separator needs quotation marks."
                )
    return table
