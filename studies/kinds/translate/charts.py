"""The charts that only a translation study has."""

from collections.abc import Mapping, Sequence

from translab.reports.charts import Marks, Spec, channel, layers, legend, names_axis
from translab.reports.parts import NEUTRAL, PALETTE, colours_for
from translab.studies.kinds.translate.log import MACHINE, PASTED, TYPED
from translab.studies.kinds.translate.spec import MODES

COLOURS = colours_for(MODES)
ORIGINS = {TYPED: ("Typed", PALETTE[0]), PASTED: ("Pasted", PALETTE[1]), MACHINE: ("From the machine", NEUTRAL)}

_CHANGES = ORIGINS | {"deleted": ("Deleted", PALETTE[5])}


def _coloured(by: Mapping[str, tuple[str, str]]) -> Spec:
    names, colours = zip(*by.values(), strict=True)
    return legend("what", names, colours, columns=2)


def progress(marks: Marks) -> Spec:
    """Each mark has its seconds, the places that it goes from and to, and what it is."""
    rows = [{**mark, "what": _CHANGES.get(mark["what"], ORIGINS[TYPED])[0]} for mark in marks]
    shared = {"x": channel("seconds", "Active seconds"), "color": _coloured(_CHANGES)}
    y = channel("to", "Position in the text")
    stretch = {"mark": {"type": "rule", "strokeWidth": 2}, "encoding": shared | {"y": y, "y2": {"field": "from"}}}
    points = {"mark": {"type": "point", "filled": True, "size": 28, "opacity": 1}, "encoding": shared | {"y": y}}
    return layers(rows, points, [stretch], [], 340)


def origins(marks: Marks) -> Spec:
    """Each mark has a key, a label, what its origin is, and its share."""
    rows = [{**mark, "what": ORIGINS[mark["what"]][0], "order": list(ORIGINS).index(mark["what"])} for mark in marks]
    labels = [row["label"] for row in rows]
    encoding = {
        "y": names_axis(labels),
        "x": channel("share", "Characters of the final text (%)", scale={"domain": [0, 100], "nice": False}),
        "color": _coloured(ORIGINS),
        "order": {"field": "order"},
        "tooltip": [{"field": "what", "title": "Origin"}, {"field": "share", "title": "%", "format": ".1f"}],
    }
    return layers(rows, {"mark": {"type": "bar"}, "encoding": encoding}, [], [], 130 + 36 * len(set(labels)))


def _by_mode(modes: Sequence[str]) -> Spec:
    return legend("label", [MODES[mode] for mode in modes], [COLOURS[mode] for mode in modes])


def people(marks: Marks, modes: Sequence[str]) -> Spec:
    """Each mark has a key, a person, its mode's label and a value."""
    names = list(dict.fromkeys(mark["person"] for mark in marks))
    shared = {
        "y": names_axis(names) | {"field": "person"},
        "x": channel(
            "value", "Seconds per source word (log scale)", scale={"type": "log", "nice": False, "padding": 12}
        ),
    }
    tips = [{"field": "label", "title": "Mode"}, {"field": "value", "title": "Seconds", "format": ".2f"}]
    line = {
        "mark": {"type": "line", "color": NEUTRAL, "strokeWidth": 1},
        "encoding": shared | {"detail": {"field": "person"}},
    }
    point = {"type": "point", "filled": True, "size": 100, "opacity": 1, "cursor": "pointer"}
    points = {"mark": point, "encoding": shared | {"color": _by_mode(modes), "tooltip": tips}}
    return layers(marks, points, [line], [], 130 + 22 * len(names))


def trade_off(marks: Marks, title: str) -> Spec:
    """Each mark has a mode and its label, its speed, and a value with its low and high."""
    x = channel("speed", "Source words an hour", scale={"zero": False, "padding": 24})
    shared, scale = {"x": x, "color": _by_mode([mark["mode"] for mark in marks])}, {"zero": False, "padding": 12}
    span = {"y": channel("low", title, scale=scale), "y2": {"field": "high"}}
    whiskers = {"mark": {"type": "rule", "strokeWidth": 2}, "encoding": shared | span}
    point = {"type": "point", "filled": True, "size": 130, "opacity": 1}
    return layers(
        marks, {"mark": point, "encoding": shared | {"y": channel("value", title, scale=scale)}}, [whiskers], [], 380
    )
