"""The few kinds of chart that the screens use, as Vega-Lite. Altair's objects cost more than all the statistics."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from translab.reports.parts import NEUTRAL, PALETTE, colour_of
from translab.reports.rounding import rounded

Marks = Sequence[Mapping[str, Any]]
Spec = dict[str, Any]

SELECTION = "picked"
SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left")
INK = "currentColor"  # of the page's text, light or dark

_BAR = "#5B7C99"
_LINE_HEIGHT = 14
_WHOLE_LABELS = {"labelExpr": "split(datum.label, '\\n')", "labelLimit": 0}
_OWN_COLOUR = {"field": "colour", "type": "nominal", "scale": None}


class _NameWrapper(textwrap.TextWrapper):
    wordsep_re = re.compile(r"(\s+|(?<=[-/_]))")  # where a model's name has its joints


def wrapped(name: str, width: int = 22) -> str:
    """A long name takes more lines, since two that are cut short can read the same."""
    return "\n".join(_NameWrapper(width).wrap(name))


def channel(field: str, title: str | None, **settings: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **settings}


def names_axis(labels: Sequence[str]) -> Spec:
    """An axis of names, from the top down."""
    names = list(dict.fromkeys(labels))
    # Vega hangs further lines below the first, which would take a name off its row.
    centred = {"expr": f"-{_LINE_HEIGHT / 2} * (length(split(datum.label, '\\n')) - 1)"}
    axis = _WHOLE_LABELS | {"ticks": False, "labelPadding": 8, "labelOverlap": False, "maxExtent": 400}
    axis |= {"labelLineHeight": _LINE_HEIGHT, "labelOffset": centred}
    return {"field": "label", "type": "nominal", "title": None, "sort": names, "axis": axis}


def _height(labels: Sequence[str], least: int) -> int:
    lines = max(label.count("\n") + 1 for label in labels)
    return len(set(labels)) * max(least, _LINE_HEIGHT * lines + 10)


def legend(field: str, names: Sequence[str], values: Sequence[str], **settings: Any) -> Spec:
    shown = _WHOLE_LABELS | {"title": None, "orient": "top", "columns": 2 if max(map(len, names)) > 12 else 3}
    scale = {"domain": list(names), "range": list(values)}
    return {"field": field, "type": "nominal", "scale": scale, "legend": shown | settings}


def _tips(**titles: str) -> list[Spec]:
    return [{"field": field, "title": title} for field, title in titles.items()]


def _as_printed(marks: Marks, digits: int, *names: str) -> list[Spec]:
    """So that a tooltip agrees with the table."""
    return [{**mark, **{name: mark[name] and rounded(mark[name], digits) for name in names}} for mark in marks]


def _rule(**position: Any) -> Spec:
    mark = {"type": "rule", "color": INK, "strokeDash": [5, 4], "strokeWidth": 1.2}
    return {"data": {"values": [{}]}, "mark": mark, "encoding": position}


def layers(marks: Marks, clickable: Spec, below: Sequence[Spec], above: Sequence[Spec], height: int) -> Spec:
    picking = {"params": [{"name": SELECTION, "select": {"type": "point", "fields": ["key"], "toggle": False}}]}
    room = {"height": height, "padding": {"left": 6, "right": 10, "top": 5, "bottom": 5}}
    return {"data": {"values": list(marks)}, "layer": [*below, clickable | picking, *above], **room}


def intervals(marks: Marks, title: str, domain: tuple[float, float] | None, reference: float | None) -> Spec:
    """Each mark has a key, a label, a value with its low and high, and n. It may have a colour and a series.

    A `pooled` mark sums up those before it, and stands under a line.
    """
    rows = [
        {"colour": _BAR, **mark, "label": wrapped(mark["label"]), "series": wrapped(mark.get("series", ""))}
        for mark in _as_printed(marks, 2, "value", "low", "high")
    ]
    labels, series = [row["label"] for row in rows], list(dict.fromkeys(row["series"] for row in rows))
    y = names_axis(labels) | {"scale": {"type": "band", "padding": 0}}
    offset = {"field": "series", "type": "nominal", "sort": series, "scale": {"type": "point", "padding": 0.9}}
    shared = {"y": y, "yOffset": offset, "color": _OWN_COLOUR}
    scale = {"domain": domain} if domain else {"zero": False, "padding": 16}
    x = {"scale": scale, "axis": {"tickCount": 5, "grid": True}}
    whiskers = {
        "mark": {"type": "rule", "strokeWidth": 2},
        "encoding": shared | {"x": channel("low", title, **x), "x2": {"field": "high"}},
    }
    tips = _tips(
        label="Of", **({"series": "Series"} if any(series) else {}), value="Value", low="From", high="To", n="n"
    )
    points: Spec = {
        "mark": {"type": "point", "filled": True, "size": 110, "opacity": 1, "cursor": "pointer"},
        "encoding": shared | {"x": channel("value", title, **x), "tooltip": tips},
    }
    if any(series):
        colours = {row["series"]: row["colour"] for row in rows}
        by_series = all(colours[row["series"]] == row["colour"] for row in rows)
        fill = {"expr": f"{json.dumps(colours)}[datum.value]"} if by_series else NEUTRAL
        points["encoding"]["shape"] = legend("series", series, SHAPES, symbolFillColor=fill)
    divider = {
        "transform": [{"filter": "datum.pooled"}],
        "mark": {"type": "rule", "color": NEUTRAL},
        "encoding": {"y": y | {"bandPosition": 0}},
    }
    below: list[Spec] = [whiskers, *([divider] if any(row.get("pooled") for row in rows) else [])]
    above = [] if reference is None else [_rule(x={"datum": reference})]
    extra = 70 + 20 * -(-len(series) // 2) * max(name.count("\n") + 1 for name in series) * any(series)
    return layers(rows, points, below, above, extra + _height(labels, max(30, 18 * len(series) + 12)))


def columns(marks: Marks, label_title: str, value_title: str, reference: float) -> Spec:
    """Upright bars in percent. Each mark has a key, a value, n and a label that others may share.

    A `pooled` mark stands apart, in another colour.
    """
    rows, labels = [], list[str]()
    for mark in _as_printed(marks, 1, "value"):
        labels += [""] * bool(labels and mark.get("pooled"))
        rows.append({**mark, "place": len(labels), "colour": PALETTE[1] if mark.get("pooled") else _BAR})
        labels.append(wrapped(mark["label"]))
    axis = {"labelExpr": f"split({json.dumps(labels)}[datum.value], '\\n')", "labelLimit": 0, "ticks": False}
    axis |= {"labelAngle": -45 if sum(map(len, labels)) > 45 else 0, "labelOverlap": True, "labelPadding": 6}
    x = {"field": "place", "type": "ordinal", "title": label_title, "scale": {"domain": list(range(len(labels)))}}
    bars = {
        "mark": {"type": "bar", "cursor": "pointer", "cornerRadiusEnd": 2},
        "encoding": {
            "x": x | {"axis": axis},
            "y": channel("value", value_title, scale={"domain": [0, 100]}),
            "color": _OWN_COLOUR,
            "tooltip": _tips(label=label_title, value=value_title, n="n"),
        },
    }
    return layers(rows, bars, [], [_rule(y={"datum": reference})], 280)


def tally(counts: Mapping[str, int], title: str) -> Spec:
    """A bar for each answer, with its count at the end."""
    rows = [{"key": label, "label": wrapped(label, 30), "n": count} for label, count in counts.items()]
    labels = [str(row["label"]) for row in rows]
    scale = {"domain": [0, 1.12 * max(1, *counts.values())], "nice": False}
    shared = {"y": names_axis(labels), "x": channel("n", title, scale=scale, axis={"tickMinStep": 1, "tickCount": 5})}
    bars = {"mark": {"type": "bar", "color": _BAR, "cornerRadiusEnd": 2}, "encoding": shared}
    text = {"type": "text", "align": "left", "dx": 5, "color": INK}
    figures = {"mark": text, "encoding": shared | {"text": {"field": "n"}}}
    return layers(rows, bars, [], [figures], 80 + _height(labels, 26))


def effort(marks: Marks, colours: Mapping[str, str]) -> Spec:
    """Each mark has a system, a protocol, and its ksr and mar."""
    rows = [row | {"name": wrapped(row["system"], 28)} for row in _as_printed(marks, 1, "ksr", "mar")]
    names = {row["name"]: colour_of(colours, row["system"]) for row in rows}
    protocols = list(dict.fromkeys(row["protocol"] for row in rows))
    points = {
        "mark": {"type": "point", "filled": True, "size": 150, "opacity": 0.9},
        "encoding": {
            "x": channel("ksr", "Keystrokes per 100 characters (KSR)", axis={"tickCount": 6}),
            "y": channel("mar", "Mouse actions (MAR)"),
            "color": legend("name", list(names), list(names.values())),
            "shape": legend("protocol", protocols, SHAPES, orient="bottom", symbolFillColor=NEUTRAL),
            "tooltip": _tips(system="Model", protocol="Protocol", ksr="KSR", mar="MAR"),
        },
    }
    return layers(rows, points, [], [], 460)


def losses(curve: Marks) -> Spec:
    """Each point has a step, and a training or a validation loss."""
    colours = {"training": NEUTRAL, "validation": PALETTE[0]}
    rows = [{"of": of, "step": point["step"], "loss": point[of]} for point in curve for of in colours if of in point]
    lines = {
        "mark": {"type": "line", "point": True},
        "encoding": {
            "x": channel("step", "Step"),
            "y": channel("loss", "Loss per token", scale={"zero": False}),
            "color": legend("of", list(colours), list(colours.values())),
        },
    }
    return layers(rows, lines, [], [], 280)


def power(curve: Sequence[tuple[int, float]], wanted: float) -> Spec:
    line = {
        "mark": {"type": "line", "color": _BAR, "point": {"color": _BAR}},
        "encoding": {
            "x": channel("people", "Participants", scale={"type": "log", "nice": False}),
            "y": channel("power", "Power", scale={"domain": [0, 1]}, axis={"format": "%"}),
        },
    }
    rows = [{"people": people, "power": reached} for people, reached in curve]
    return layers(rows, line, [], [_rule(y={"datum": wanted})], 240)
