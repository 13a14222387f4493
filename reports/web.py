"""Tables and whole reports as HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from translab.reports.figure_files import figure_svg
from translab.reports.parts import Figure, Section, Styled, Table, heading_of, number_in

TABLE_STYLE = Path(__file__).with_name("table.css")

_LENGTHS = {"long": 30, "prose": 150}


def _cell(text: str, classes: list[str]) -> str:
    classes = (
        classes
        + [name for name, least in _LENGTHS.items() if len(text) > least]
        + ([text.style] if isinstance(text, Styled) else [])
    )
    value = number_in(text) if "number" in classes else None
    attributes = f' class="{" ".join(classes)}"' if classes else ""
    attributes += ' dir="auto"' if "number" not in classes else "" if value is None else f' data-value="{value}"'
    return f"<td{attributes}>{escape(text)}</td>"


def table_html(table: Table) -> str:
    columns = table.columns
    classes = [["number"] * table.is_numeric(column) for column in columns]
    groups, starts = table.groups(columns), 0
    for _, span in groups[:-1]:
        classes[starts := starts + span].append("first")
    above = "".join(
        f'<th scope="colgroup" colspan="{span}" dir="auto">{escape(name)}</th>'
        if name
        else f'<td colspan="{span}"></td>'
        for name, span in groups
    )
    head = "".join(
        f'<th scope="col" class="{" ".join(own)}"><bdi>{escape(heading_of(column))}</bdi></th>'
        for column, own in zip(columns, classes, strict=True)
    )
    rows = [f"<tr>{''.join(map(_cell, row.values(), classes, strict=True))}</tr>" for row in table.rows]
    body, foot = "".join(rows[: len(rows) - table.totals]), "".join(rows[len(rows) - table.totals :])
    return (
        f'<div class="tl-table" tabindex="0"><table><thead>{above and f"<tr>{above}</tr>"}<tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody>{foot and f'<tfoot>{foot}</tfoot>'}</table></div>"
    )


def terms_html(terms: dict[str, str]) -> str:
    entries = (f"<dt>{escape(term)}</dt><dd>{escape(meaning)}</dd>" for term, meaning in terms.items())
    return f"<dl>{''.join(entries)}</dl>"


def _paragraphs(kind: str, texts: Iterable[str]) -> str:
    return "".join(f'<p class="{kind}" dir="auto">{escape(text)}</p>' for text in texts if text)


def report_html(title: str, notices: Sequence[str], texts: dict[str, str], sections: Sequence[Section]) -> str:
    """One file that loads nothing and runs nothing. `texts` are sections of plain prose, which come first."""
    body = [f"<h1>{escape(title)}</h1>", _paragraphs("caution", notices)]
    body += [f"<h2>{escape(name)}</h2>{_paragraphs('prose', [text])}" for name, text in texts.items()]
    for name, screen in sections:
        body += [f"<h2>{escape(name)}</h2>", _paragraphs("finding", [screen.finding])]
        body.append(_paragraphs("caution", screen.cautions))
        for part in screen.parts:
            drawn = f"<figure>{figure_svg(part)}</figure>" if isinstance(part, Figure) else table_html(part)
            body += [f"<h3>{escape(part.title)}</h3>", drawn, _paragraphs("note", [screen.note_of(part)])]
        body.append(terms_html(screen.terms))
    policy = """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    style = "".join(path.read_text(encoding="utf-8") for path in (TABLE_STYLE.with_name("report.css"), TABLE_STYLE))
    head = (
        '<meta charset="utf-8"><meta name="viewport" '
        f'content="width=device-width">{policy}<title>{escape(title)}</title><style>{style}</style>'
    )
    return f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(body)}</body></html>'
