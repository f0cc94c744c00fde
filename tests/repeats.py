"""Many tests begin with the very same moves, which need be compiled and checked only once."""

from collections import OrderedDict

from core.base.files import data_dir
from core.base.memo import fingerprint
from core.checks.checker import CHECKS, rehearse

KEPT = 48
_rehearsed = OrderedDict()


class Rehearsals:
    """The real `rehearse` for one test, with what earlier tests got for the same arguments.

    What one test asks for twice is worked out again, so that a comparison of two runs can still fail.
    """

    def __init__(self):
        self._asked = set()

    def __call__(self, *args, **named):
        if data_dir("motions").exists():  # A program only names the test's own motions.
            return rehearse(*args, **named)
        key = fingerprint((args, named)), *CHECKS.values()  # A test may put in a check of its own.
        if key in self._asked or key not in _rehearsed:
            _rehearsed[key] = rehearse(*args, **named)
        self._asked.add(key)
        _rehearsed.move_to_end(key)
        found = _rehearsed[key]
        if len(_rehearsed) > KEPT:
            _rehearsed.popitem(last=False)
        return found
