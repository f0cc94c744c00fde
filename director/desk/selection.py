"""The desk's current selection: which take, which turns of the record, and which pane."""

from collections.abc import Sequence

from core.production import Production
from core.scene.record.scene import Turn
from core.scene.record.take import Take

PANES = ("stage", "record", "cast", "checks")


class Selection:
    """`actions.viewing` changes it, and the presenter and the other actions read it."""

    def __init__(self, production: Production) -> None:
        self._production = production
        self.visiting: Take | None = None
        """A take chosen in place of the latest."""
        self.turns: list[Turn] = []
        """The last few, and then the open one."""
        self.whole: Sequence[Take] = ()
        """Every move, while the whole scene is on the stage."""
        self.pane = "stage"

    @property
    def moves(self) -> list[Take]:
        return [take for turn in self.turns for take in turn.moves]

    @property
    def shown(self) -> Take | None:
        return self.visiting or self._production.scene.take or next(reversed(self.moves), None)

    def is_in_scene(self, take: Take) -> bool:
        return any(each.id == take.id for each in (*self.moves, *self.whole))
