"""Changing a move that is already in the scene. What follows is copied to new nodes and restaged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.errors import BadInput, Cancel, stop_if
from core.base.progress import Progress
from core.scene.pipeline.fallbacks import restaged
from core.scene.pipeline.perform import Moment, Performed
from core.scene.record.events import Job
from core.scene.record.history import Record
from core.scene.record.node import Node
from core.scene.record.queries import since_turn
from core.scene.record.take import Take
from core.world.serialize import pack


@dataclass(frozen=True)
class Revision:
    """The branch cut at one move. The head moves only at the end, so a stop or a kill changes nothing."""

    record: Record
    before: Node
    move: Node
    later: Sequence[Node]

    @classmethod
    def of(cls, record: Record, take: Take, *, or_its_stand_in: bool = False) -> "Revision | None":
        """Cut at the take, or at its character's move in its turn. None if the branch has neither."""
        nodes = since_turn(record.store, record.at, take.turn)
        moves = [n for n, node in enumerate(nodes) if node.take and node.state.turn == take.turn]
        found = [n for n in moves if nodes[n].take == take.id]
        found += [n for n in moves if or_its_stand_in and (nodes[n].kind, nodes[n].who) == ("move", take.who)]
        return cls(record, nodes[found[0] - 1], nodes[found[0]], nodes[found[0] + 1 :]) if found else None

    def replace(self, new: Performed | Take, cancel: Cancel) -> Job[Take]:
        number = new.id if isinstance(new, Take) else self._save(new)
        end = self._add(replace(self.move, take=number), self.before)
        yield from self._finish(end, self.later, "change", cancel)
        return self.record.store.take(number)

    def insert(self, new: Performed, cancel: Cancel) -> Job[Take]:
        number = self._save(new)
        end = self._add(Node("move", take=number, who=new[0].who, state=self.before.state), self.before)
        yield from self._finish(end, [self.move, *self.later], "insertion", cancel)
        return self.record.store.take(number)

    def delete(self, cancel: Cancel) -> Job[None]:
        yield from self._finish(self.before, self.later, "deletion", cancel)

    def _finish(self, end: Node, later: Sequence[Node], what: str, cancel: Cancel) -> Job[None]:
        store = self.record.store
        for done, node in enumerate(later):
            stop_if(cancel)
            if node.take:
                yield Progress("restage", f"Restaging turn {node.state.turn}", done / len(later))
                node = replace(
                    node, take=self._save(restaged(Moment.after(store, end), store.take(node.take)))
                )
            if node.kind != "revision":
                end = self._add(node, end)
        stop_if(cancel)
        head = self.later[-1] if self.later else self.move
        self.record.revise(head, end, f"the {what} of a move in turn {self.move.state.turn}")

    def _add(self, node: Node, parent: Node) -> Node:
        return self.record.store.add_node(replace(node, undo=None), parent, node.state.script)

    def _save(self, performed: Performed) -> int:
        take, performance = performed
        if performance is None:
            raise BadInput(f"A move of turn {take.turn} can't be performed: {'; '.join(take.reasons)}")
        return self.record.store.add_take(take, pack(performance))
