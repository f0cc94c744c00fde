"""The ID pass: a picture in which each pixel identifies what is drawn there."""

from dataclasses import dataclass

import numpy as np

NOTHING, SET, INSIDE, FIRST_PERSON = range(4)


@dataclass(frozen=True, eq=False)
class Matte:
    """Its masks are [height, width] booleans."""

    codes: np.ndarray
    """[height, width] bytes. From `FIRST_PERSON` on, each person has two: their body, then their face."""
    people: tuple[str, ...]
    """Ids, in cast order."""

    def face(self, who: str) -> np.ndarray:
        """The front of the head from brow to chin, with whatever is worn on it."""
        return self.codes == body_code(self.people.index(who)) + 1

    def person(self, who: str) -> np.ndarray:
        return self.face(who) | (self.codes == body_code(self.people.index(who)))

    @property
    def set(self) -> np.ndarray:
        """Its floor too, but not the empty stage's."""
        return self.codes == SET

    @property
    def inside(self) -> np.ndarray:
        """Surfaces seen from behind: a few pixels up a sleeve, or most from within a body or a box."""
        return self.codes == INSIDE


def body_code(number: int) -> int:
    return FIRST_PERSON + 2 * number
