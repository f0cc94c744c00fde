import re

import pytest
from outlines.types.dsl import to_regex

from grammars.numbers import integer, number


@pytest.mark.parametrize(
    ("low", "high"),
    [(0, 1), (0.2, 50), (0.3, 1.8), (-10, 35), (0.1, 0.6), (0, 0.7), (70, 140), (-2.55, -0.07)],
)
def test_a_number_matches_exactly_when_it_is_in_range(low, high):
    pattern = re.compile(to_regex(number(low, high)))
    for hundredths in range(-1500, 15000):
        value = hundredths / 100
        for written in {f"{value:g}", f"{value:.2f}"}:
            assert bool(pattern.fullmatch(written)) == (low <= value <= high), written


@pytest.mark.parametrize(("low", "high"), [(0, 240), (1, 8), (1, 1440), (37, 512)])
def test_an_integer_matches_exactly_when_it_is_in_range(low, high):
    pattern = re.compile(to_regex(integer(low, high)))
    assert [value for value in range(-5, 2000) if pattern.fullmatch(str(value))] == list(range(low, high + 1))
    assert not pattern.fullmatch("01")


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0.3, 1.8), (-2.555, 0.007), (-3, -0.25)])
def test_three_decimals_and_a_signed_zero(low, high):
    pattern = re.compile(to_regex(number(low, high, decimals=3, minus_zero=True)))
    for written in [
        "-0.0",
        *(f"{each / 1000:{form}}" for each in range(-4000, 2000) for form in ("g", ".3f")),
    ]:
        assert bool(pattern.fullmatch(written)) == (low <= float(written) <= high), written
    assert not pattern.fullmatch("0.5001") and not re.fullmatch(to_regex(number(low, high)), "-0.0")
