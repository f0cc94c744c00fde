from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.base.memo import cached_by_value, fingerprint


@dataclass(frozen=True, eq=False)
class Path:
    points: np.ndarray

    @cached_property
    def total(self):
        return self.points.sum()


class Track(Path):
    pass


def test_equal_values_are_worked_out_once_and_only_the_latest_are_kept():
    calls = []

    @cached_by_value(2)
    def total(one, other):
        calls.append(one)
        return one.total + other.total

    ones = Path(np.ones(3))
    assert (total(ones, ones), total(Path(np.ones(3)), ones), len(calls)) == (6, 6, 1)
    assert [total(ones, Path(np.full(3, n))) for n in (2, 3)] == [9, 12]
    assert (total(ones, ones), len(calls)) == (6, 4)


def test_the_least_difference_changes_a_fingerprint():
    ones = np.ones(2)
    arrays = ones, np.nextafter(ones, 2), ones.astype(np.float32), ones[None]
    values = [*map(Path, arrays), Track(ones), (ones,), 1, 1.0, {"a": 1}, {"b": 1}]
    assert len(set(map(fingerprint, values))) == len(values)
