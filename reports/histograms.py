"""Small multiples: the human translation against each system. Filled against outlined can be told apart in grey."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from translab.reports.charts import Marks, Spec, channel, wrapped
from translab.reports.parts import NEUTRAL

_FILL, _FILL_OPACITY = NEUTRAL, 0.45
_PRINTED_WIDTH = 440
_ROW_HEIGHT = 150


class Panel(NamedTuple):
    """Each bin has a key, its low and high, n, and its share of the translation's texts."""

    title: str
    colour: str
    filled: Marks
    outlined: Marks


def _across(panels: Sequence[Panel]) -> int:
    return 1 if len(panels) < 5 else 2 if len(panels) < 13 else 3


def _outline(bins: Marks) -> list[tuple[float, float]]:
    corners = [(one[edge], one["share"]) for one in bins for edge in ("low", "high")]
    return [(corners[0][0], 0), *corners, (corners[-1][0], 0)] if bins else []


def printed(panels: Sequence[Panel], title: str) -> Spec:
    across = _across(panels)
    bins = [one for panel in panels for one in (*panel.filled, *panel.outlined)]
    limits = [min(one["low"] for one in bins), max(one["high"] for one in bins)]
    top = {"domain": [0, max(one["share"] for one in bins)]}

    def chart(index: int, panel: Panel) -> Spec:
        below = title if index >= len(panels) - across else None
        x = channel("x", below, scale={"type": "log", "nice": False, "domain": limits})
        y = channel("y", None if index % across else "% of texts", scale=top, axis={"tickCount": 3})
        x["axis"] = {"grid": False, "format": "~r", "labelOverlap": True, "labelSeparation": 6}
        filled = {
            "data": {"values": [{"x": one["low"], "to": one["high"], "y": one["share"]} for one in panel.filled]},
            "mark": {"type": "rect", "color": _FILL, "opacity": _FILL_OPACITY},
            "encoding": {"x": x, "x2": {"field": "to"}, "y": y, "y2": {"datum": 0}},
        }
        outlined = {
            "data": {"values": [{"x": x, "y": y, "at": at} for at, (x, y) in enumerate(_outline(panel.outlined))]},
            "mark": {"type": "line", "color": panel.colour, "strokeWidth": 1.8},
            "encoding": {"x": x, "y": y, "order": {"field": "at"}},
        }
        return {
            "title": {"text": wrapped(panel.title, 66 // across).split("\n"), "anchor": "start", "fontSize": 11},
            "width": _PRINTED_WIDTH // across - 10 * (across - 1),
            "height": 80,
            "layer": [filled, outlined],
        }

    return {"concat": [chart(index, panel) for index, panel in enumerate(panels)], "columns": across, "spacing": 12}


def _bars(bins: Marks, **look: Any) -> Spec:
    return {
        "type": "bar",
        "x": [one["low"] for one in bins],
        "y": [one["share"] for one in bins],
        "width": [one["high"] - one["low"] for one in bins],
        "offset": 0,
        "customdata": [[one["key"], escape(one["of"], quote=False), one["low"], one["high"], one["n"]] for one in bins],
        "hovertemplate": "%{customdata[1]}, %{customdata[2]:.3~r} to %{customdata[3]:.3~r}: %{customdata[4]} texts"
        "<extra></extra>",
        "unselected": {"marker": {"opacity": 1}},
        **look,
    }


def zoomable(panels: Sequence[Panel], title: str) -> Spec:
    """For Plotly. The panels stand in one column, which fits a phone too, and zoom together."""
    fill = "rgba({}, {}, {}, {})".format(*bytes.fromhex(_FILL[1:]), _FILL_OPACITY)
    titles = [escape(wrapped(panel.title, 44), quote=False).replace("\n", "<br>") for panel in panels]
    gap = 14 + 16 * max(text.count("<br>") + 1 for text in titles)
    row = _ROW_HEIGHT - 30 + gap
    traces: list[Spec] = []
    layout: Spec = {
        "xaxis": {"type": "log", "minorloglabels": "complete", "title": {"text": title}, "anchor": f"y{len(panels)}"},
        "annotations": [],
        "barmode": "overlay",
        "showlegend": False,
        "dragmode": "zoom",
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "height": row * len(panels) + 60,
    }
    for index, (panel, text) in enumerate(zip(panels, titles, strict=True)):
        axis, bottom = {"yaxis": f"y{index + 1}"}, 1 - (index + 1) / len(panels)
        top = bottom + (1 - gap / row) / len(panels)
        corners = _outline(panel.outlined)
        outline = {"x": [x for x, _ in corners], "y": [y for _, y in corners], "hoverinfo": "skip"}
        traces += [
            _bars(panel.filled, marker={"color": fill, "line": {"width": 0}}, **axis),
            _bars(panel.outlined, marker={"color": "rgba(0, 0, 0, 0)", "line": {"width": 0}}, **axis),
            {"type": "scatter", "mode": "lines", "line": {"color": panel.colour, "width": 2}, **outline, **axis},
        ]
        layout[f"yaxis{index + 1}"] = {
            "domain": [max(0, bottom), top],
            "title": {"text": "% of texts"},
            "fixedrange": True,
            "range": [0, 1.05 * max(one["share"] for each in panels for one in (*each.filled, *each.outlined))],
        }
        place = {"xref": "paper", "yref": "paper", "x": 0, "y": top, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(place | {"text": f"<b>{text}</b>", "showarrow": False, "align": "left"})
    return {"data": traces, "layout": layout}
