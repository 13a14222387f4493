"""A figure as SVG and PDF."""

from translab.reports.charts import Spec, wrapped
from translab.reports.parts import Figure

_WIDTH = 440
_LETTERING = {"labelFontSize": 11, "titleFontSize": 11, "titleFontWeight": "normal"}
_CONFIG = {"axis": _LETTERING | {"gridColor": "#e6e6e6"}, "legend": _LETTERING, "view": {"stroke": None}}


def _lines(footnote: str) -> list[str]:
    return wrapped(footnote, 90).splitlines()


def footnote_height(footnote: str) -> int:
    return 5 + 11 * len(_lines(footnote)) if footnote else 0


def figure_svg(figure: Figure, footnote: str = "") -> str:
    import vl_convert  # large, and only exports need it

    # As on the page, the height includes the axes.
    size = {"width": _WIDTH, "autosize": {"type": "fit-y", "contains": "padding"}} if "layer" in figure.chart else {}
    chart: Spec = figure.chart | size | {"config": _CONFIG}
    if footnote:
        look = {"orient": "bottom", "anchor": "start", "fontSize": 9, "fontWeight": "normal", "color": "#555"}
        chart["title"] = look | {"text": _lines(footnote), "offset": 8, "lineHeight": 11}
        chart |= {"height": chart["height"] + footnote_height(footnote)} if size else {}
    return vl_convert.vegalite_to_svg(chart, allowed_base_urls=[])


def as_pdf(svg: str) -> bytes:
    import vl_convert

    return vl_convert.svg_to_pdf(svg)
