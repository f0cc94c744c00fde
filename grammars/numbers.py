"""Terms for the numbers in a range, so that a model can write no other."""

from outlines.types import Regex
from outlines.types.dsl import Term


def integer(low: int, high: int) -> Term:
    """A whole number from `low` to `high`, neither negative, with no leading zero."""
    return Regex(_whole(low, high))


def number(low: float, high: float) -> Term:
    """A number from `low` to `high` with at most two decimals."""
    least, most = round(low * 100), round(high * 100)
    parts = [_hundredths(max(least, 0), most)] if most >= 0 else []
    if least < 0:
        parts.append("-" + _hundredths(max(-most, 1), -least))
    return Regex(_either(parts))


def _either(patterns: list[str]) -> str:
    return patterns[0] if len(patterns) == 1 else f"({'|'.join(patterns)})"


def _hundredths(low: int, high: int) -> str:
    """Whole parts that take any decimals, and the one at each end that takes only some."""
    first, last = -(-low // 100), (high + 1) // 100 - 1
    parts = [_whole(first, last) + r"(\.[0-9]{1,2})?"] if first <= last else []
    for whole in sorted({low // 100, high // 100} - set(range(first, last + 1))):
        least, most = max(low - whole * 100, 0), min(high - whole * 100, 99)
        decimals = [_digits(f"{least:02}", f"{most:02}")]
        if -(-least // 10) <= most // 10:
            decimals.append(f"[{-(-least // 10)}-{most // 10}]")
        parts.append(rf"{whole}(\.{_either(decimals)})" + ("?" if least == 0 else ""))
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
