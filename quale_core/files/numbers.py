"""Numbers for people to read."""

import math


def short(value: float, digits: int = 4, signed: bool = False) -> str:
    """With so many significant digits, but with no exponent where the whole number is about as short."""
    sign = "+" if signed and value else ""
    if not math.isfinite(value):
        return "–"
    return format(value + 0.0, f"{sign},.0f" if 10 ** (digits - 1) <= abs(value) < 1e6 else f"{sign}.{digits}g")
