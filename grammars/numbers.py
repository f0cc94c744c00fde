"""Grammar terms that match only the numbers in a given range, for constrained decoding."""

from outlines.types import Regex
from outlines.types.dsl import Term


def integer(low: int, high: int) -> Term:
    """A whole number from `low` to `high`, neither negative, with no leading zero."""
    return Regex(_whole(low, high))


def number(low: float, high: float, decimals: int = 2, minus_zero: bool = False) -> Term:
    """A number from `low` to `high` with at most so many decimals. With `minus_zero`, 0 may be -0.0."""
    least, most = round(low * 10**decimals), round(high * 10**decimals)
    parts = [_fixed(max(least, 0), most, decimals)] if most >= 0 else []
    if (nearest := max(-most, 0 if minus_zero else 1)) <= -least:
        parts.append("-" + _fixed(nearest, -least, decimals))
    return Regex(_either(parts))


def _either(patterns: list[str]) -> str:
    return patterns[0] if len(patterns) == 1 else f"({'|'.join(patterns)})"


def _fixed(low: int, high: int, decimals: int) -> str:
    """From `low` to `high`, which count units of the last decimal place.

    There are whole parts that take any decimals, and the one at each end that takes only some.
    """
    unit = 10**decimals
    first, last = -(-low // unit), (high + 1) // unit - 1
    parts = [_whole(first, last) + rf"(\.[0-9]{{1,{decimals}}})?"] if first <= last else []
    for whole in sorted({low // unit, high // unit} - set(range(first, last + 1))):
        least, most = max(low - whole * unit, 0), min(high - whole * unit, unit - 1)
        fractions = []
        for places in range(decimals, 0, -1):
            step = 10 ** (decimals - places)
            if (start := -(-least // step)) <= most // step:
                fractions.append(_digits(f"{start:0{places}}", f"{most // step:0{places}}"))
        parts.append(rf"{whole}(\.{_either(fractions)})" + ("?" if least == 0 else ""))
    return _either(parts)


def _whole(low: int, high: int) -> str:
    sizes = range(len(str(low)), len(str(high)) + 1)
    spans = ((max(low, 10 ** (size - 1) if size > 1 else 0), min(high, 10**size - 1)) for size in sizes)
    return _either([_digits(str(least), str(most)) for least, most in spans])


def _digits(low: str, high: str) -> str:
    """The strings of digits from `low` to `high`, which are equally long."""
    if low == high:
        return low
    rest = len(low) - 1
    if low[1:] == "0" * rest and high[1:] == "9" * rest:
        return f"[{low[0]}-{high[0]}]" + "[0-9]" * rest
    if low[0] == high[0]:
        return low[0] + _digits(low[1:], high[1:])
    parts = [low[0] + _digits(low[1:], "9" * rest), high[0] + _digits("0" * rest, high[1:])]
    if int(high[0]) - int(low[0]) > 1:
        parts.append(f"[{int(low[0]) + 1}-{int(high[0]) - 1}]" + "[0-9]" * rest)
    return _either(parts)
