"""What each character has seen and heard of a scene."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from core.scene.record.node import Node
from core.scene.record.scene import Note
from core.scene.record.store import Store
from core.world.move import Move


@dataclass(frozen=True)
class _Happening:
    """One node of the history tree, as those in the scene perceive it."""

    parent: int | None
    entry: Move | Note | str | None
    witnesses: frozenset[str]


class Witness:
    """Reads each node from the file once. Nodes never change, so what was read stays true on every branch."""

    def __init__(self) -> None:
        self._read: dict[int, _Happening] = {}

    def record(self, store: Store, at: Node, who: str) -> tuple[Move | str, ...]:
        """The moves, stage directions and cuts up to `at` that the character saw, oldest first."""
        entries: list[Move | Note | str] = []
        number: int | None = at.id
        nodes = cache(store.node)
        while number is not None:
            happening = self._read.get(number) or _happening(store, nodes, number)
            # A node that is only supposed has a negative id, which the next supposition uses again.
            if number > 0:
                self._read[number] = happening
            if happening.entry and who in happening.witnesses:
                entries.append(happening.entry)
            number = happening.parent
        names = store.names()
        return tuple(each.english(names) if isinstance(each, Note) else each for each in reversed(entries))


def _happening(store: Store, nodes: Callable[[int], Node], number: int) -> _Happening:
    node = nodes(number)
    if node.kind == "cut" and node.state.last_move and (cut := node.note):
        return _Happening(node.parent, f"The scene changes to {cut.heading}.", frozenset(cut.cast))
    is_told = node.kind in ("direction", "joins")
    if node.parent is None or not (node.take or is_told):
        return _Happening(node.parent, None, frozenset())
    before = nodes(node.parent).state
    present = frozenset(nodes(before.cast).looks) - set(before.outside)
    own = frozenset([node.who] if node.who else [])
    if not node.take:
        return _Happening(node.parent, node.note, present | own)
    # Those who heard a stage direction are not told a second time that it was carried out.
    is_retold = node.kind == "crossing" and store.take(node.take).directed
    move = store.move(node.take)
    heard_by = own if move.unseen == "over" else own | present
    return _Happening(node.parent, move, own - present if is_retold else heard_by)
