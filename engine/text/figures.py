"""Writes numbers."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from engine.text.messages import Figure

_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def format_figure(figure: Figure, percent: bool, digits: int) -> str:
    assert figure.value is not None
    size = abs(float(figure.value))
    if math.isinf(size):
        text = "∞"
    elif figure.scale == "exact":
        text = repr(size).removesuffix(".0")
    elif figure.scale == "typed":
        text = f"{size * 100:.10g}%"
    elif figure.scale == "percent":
        text = f"{size * 100:.3g}%" if size < 0.9995 else f"{size * 100:.6g}%"
    elif figure.scale == "p":
        text = "< 0.001" if size < 0.001 else _rounded(size, 3 + (0 < abs(size - 0.05) <= 0.0005))
    elif figure.scale in ("amount", "money"):
        places = 1 - math.floor(math.log10(size)) if 0 < size < 10 else 0
        text = _rounded(size, places)
        text = text.rstrip("0").removesuffix(".") if places else text
    elif figure.scale == "points":
        more = _more_digits(figure, max(digits, 2))
        text = _rounded(size, max(digits - 2 * percent, 0) + more, shift=2 * percent)
    elif figure.scale == "answered" or (figure.scale == "share" and percent):
        text = (
            _rounded(size, max(digits - 2, 0) + _more_digits(figure, max(digits, 2)), shift=2) + "%"
        )
    elif figure.scale == "ratio" and size >= 1e7:
        text = f"{size:.{digits - 1}e}"
    elif figure.scale == "ratio":
        # Beside percentages, a ratio has the digits that a journal gives it.
        places = digits + 1 - len(str(int(size))) - (percent and size >= 0.01)
        text = _rounded(size, max(places, 0))
    else:
        text = _rounded(size, digits + _more_digits(figure, digits))
    if not text.strip("0.%"):
        return text
    return ("−" if figure.value < 0 else "+" if figure.signed else "") + text


def significant(value: float, digits: int) -> float:
    """Rounds halves up, and keeps every digit before the point."""
    exact = Decimal(f"{value:.12g}")
    places = max(digits - 1 - exact.adjusted(), 0)
    return float(exact.quantize(Decimal(1).scaleb(-places), context=_ROUNDING))


def format_count(count: float) -> str:
    """A float is a sum of weights, and is marked as an estimate."""
    if isinstance(count, float):
        return "≈" + format_figure(Figure(count, "amount"), False, 0)
    return f"{count:,}"


def format_money(size: float, language: str) -> str:
    """Japanese counts large sums, and round ones, in 万 and 億."""
    if language == "ja" and (size >= 1e6 or (size and size % 1e4 == 0)):
        worth, name = (1e8, "億") if size >= 1e8 - 5000 else (1e4, "万")
        return _rounded(size / worth, 2 * (size < 100 * worth)).removesuffix(".00") + name
    return _rounded(size, 2 * (size < 100)).removesuffix(".00")


def _more_digits(figure: Figure, digits: int) -> int:
    """Adds up to two digits, so that a share with any mistake in it does not read as perfect, and
    a limit just beside zero shows its side.
    """
    assert figure.value is not None
    size = abs(float(figure.value))
    if not 1e-12 < size < 1 - 1e-12:
        return 0
    gap = size if figure.signed or figure.scale == "index" else min(size, 1 - size)
    return sum(gap <= 0.5 * 10.0 ** -(digits + more) for more in range(2))


def _rounded(size: float, places: int, shift: int = 0) -> str:
    # Halves go up, as in a spreadsheet: 1/16 is 0.063, where Python's format gives 0.062.
    exact = Decimal(repr(size)).scaleb(shift)
    return f"{exact.quantize(Decimal(1).scaleb(-places), context=_ROUNDING):,f}"
