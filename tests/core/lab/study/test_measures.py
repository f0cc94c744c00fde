"""The study's measures, on real bodies."""

import pytest

from core.lab.study.measures import body_measures, is_repeat
from tests.rehearsal import perform


def measured(*beats, **options):
    return body_measures(perform(*beats, **options)[0])


def test_arm_swing_is_measured_while_walking_and_is_otherwise_empty():
    still, usual, wide = (
        measured(f"style arm_swing={each}", "walk distance=2")["arm_swing_deg"] for each in (0, 1, 1.5)
    )
    assert still < 5 < 20 < usual < wide - 10
    waving = measured("walk distance=2", "gesture name=wave @0")
    assert waving["arm_swing_deg"] == pytest.approx(usual, abs=5) and waving["beats"] == ["walk", "gesture"]
    assert measured("style arm_swing=1.5", "gesture name=wave")["arm_swing_deg"] is None


def test_head_drop_is_what_the_head_does_whatever_the_style_says():
    level, bowed = (measured(f"style head_drop_deg={each}", "idle 24")["head_drop_deg"] for each in (0, 20))
    assert abs(level) < 5 and bowed == pytest.approx(level + 20, abs=3)
    assert measured("style head_drop_deg=0", "look_at target=0,-1,0 @0 48")["head_drop_deg"] > level + 10


@pytest.mark.parametrize(
    ("line", "repeats"),
    [
        ("Go away. Go away.", True),
        ("It is the end of the end of the end.", True),
        ("So much fun, fun, fun!", True),
        ("Hahahahahaha!", True),
        ("The lift is stuck again.", True),
        ("No, no, that is a very good banana for 1000000.", False),
    ],
)
def test_a_line_that_loops_is_a_repeat(line, repeats):
    assert is_repeat(line, ["The lift is stuck again."]) == repeats
