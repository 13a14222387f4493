"""Numbers as they are printed: a half rounds away from zero, as it does by hand."""

from decimal import ROUND_HALF_UP, Context, Decimal

ABSENT = "–"
MINUS = "−"

_ANY_SIZE = Context(prec=400, rounding=ROUND_HALF_UP)


def rounded(value: float, digits: int) -> float:
    # In binary 0.575 is a little less than that, and would round down. 12 digits leave such noise behind.
    return float(Decimal(f"{value:.12g}").quantize(Decimal(10) ** -digits, context=_ANY_SIZE)) + 0


def fixed(value: float | None, digits: int = 1) -> str:
    return ABSENT if value is None else f"{rounded(value, digits):.{digits}f}".replace("-", MINUS)


def exact(value: float | None) -> str:
    """A count, a rating or a sum of them, with the digits that it has."""
    return ABSENT if value is None else f"{value + 0:.10g}".replace("-", MINUS)
