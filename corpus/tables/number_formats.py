"""A spreadsheet's number as its cell shows it."""

import re
from types import TracebackType
from typing import Any

# Excel shows its built-in short dates in the viewer's own regional form, which the file does not hold.
_REGIONAL = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)
_CELL = "Sheet1", "A1"


class Formatter:
    """Excelize applies the format, in a workbook of one cell. With `exact`, only dates and times are formatted."""

    def __init__(self, from_1904: bool, exact: bool) -> None:
        self._from_1904, self._exact = from_1904, exact
        self._book: Any = None
        self._styles: dict[str, int] = {}

    def __enter__(self) -> Formatter:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self._book:
            self._book.close()

    def __call__(self, number: float, format_id: int, code: str) -> str:
        code = _REGIONAL.get(format_id, code)
        plain = code.lower() in ("general", "@", "") or len(code) > 255
        if plain or (self._exact and not re.search("(?i)[dmyhs]", _LITERALS.sub("", code))):
            return f"{number:.15g}"
        import excelize  # loads a large library, which most workbooks do not need

        if not self._book:
            self._book = excelize.new_file()
            self._book.set_workbook_props(excelize.WorkbookPropsOptions(date1904=self._from_1904))
        if code not in self._styles:
            self._styles[code] = self._book.new_style(excelize.Style(custom_num_fmt=code))
        self._book.set_cell_float(*_CELL, float(number), -1, 64)
        self._book.set_cell_style(*_CELL, _CELL[1], self._styles[code])
        shown = str(self._book.get_cell_value(*_CELL)).strip()
        return re.sub(r"^(-?)0 +(?=\d+/)", r"\1", shown) if code.startswith("# ?") else shown  # Excelize writes 0 1/2
