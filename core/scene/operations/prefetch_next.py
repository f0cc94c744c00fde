"""Prefetches the model's answers for the move that follows an accept and commit. Nothing here is saved."""

import copy
import threading
from contextlib import closing

from core.base.errors import Cancelled
from core.scene.pipeline.make_take import Maker, Manner
from core.scene.pipeline.model_prefetch import Ask, Asking
from core.scene.pipeline.perform import Moment
from core.scene.pipeline.warm_up import Crew
from core.scene.record.database import SceneFile
from core.scene.record.events import Planned
from core.scene.record.history import Record, accepting
from core.scene.record.node import Node
from core.scene.record.queries import waiting
from core.scene.record.store import Store
from core.scene.record.take import Take


class _Supposed(Store):
    """The file, and some nodes that it does not hold yet."""

    def __init__(self, file: SceneFile) -> None:
        super().__init__(file)
        self._nodes: dict[int, Node] = {}

    def node(self, number: int) -> Node:
        return self._nodes.get(number) or super().node(number)

    def add_take(self, take: Take, packed: bytes | None) -> int:
        raise Cancelled("A take that is only supposed is never saved.")

    def suppose(self, node: Node, parent: Node, script: int | None = None) -> Node:
        number = -len(self._nodes) - 1
        self._nodes[number] = node.following(
            parent, number, self.take(node.take) if node.take else None, script
        )
        return self._nodes[number]


def work_ahead(record: Record, crew: Crew, manner: Manner, ask: Ask, stop: threading.Event) -> None:
    """Ask the model all that the next move will ask it, up to its first program."""
    with record.store.file.exclusive():
        record = copy.copy(record)
    record.store = store = _Supposed(record.store.file)
    at, take = record.at, record.scene.take
    if take and not take.report.ok:
        return
    nodes, script = accepting(store, take, record.at) if take else ([], None)
    for node in nodes:
        at = store.suppose(node, at, script)
    if not waiting(store, at):
        at = store.suppose(Node("commit"), at)
    if not (movers := waiting(store, at)):
        return
    maker = Maker(
        record, Asking(crew.models, ask), crew.profile.speaker, Moment.after(store, at), stop, manner
    )
    with closing(maker.proposal(movers[0])) as events:
        next(event for event in events if isinstance(event, Planned))
