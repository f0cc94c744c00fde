"""Reads the history tree from a branch head: the current scene, its turns, and whose move is next."""

from collections.abc import Iterator
from itertools import islice

from core.models.messages.requests import LINES_HEARD
from core.scene.record.node import Node
from core.scene.record.scene import Note, Scene, Turn
from core.scene.record.store import Store
from core.scene.record.take import Take
from core.world.move import Move

NODES_HEARD = 8 * LINES_HEARD
"""The speaker looks back no further than this, however silent the scene has been."""


def read_scene(store: Store) -> Scene:
    head = store.head()
    node = store.node(head.node)
    return Scene(
        path=store.file.path,
        settings=store.settings(),
        cast=store.cast(node),
        names=store.names(),
        branch=head.name,
        turn=next(read_turns(store, node)),
        take=store.take(head.take) if head.take else None,
        waiting=waiting(store, node),
        can_undo=node.undo is not None,
        can_redo=bool(head.redo),
        script_left=store.script_length() - node.state.script,
    )


def read_turns(store: Store, head: Node, before: int | None = None) -> Iterator[Turn]:
    """Turns from the one being made back to the first, leaving out those from `before` on."""
    number = head.state.turn
    entries: list[Take | Note] = []
    for node in store.ancestry(head):
        wanted = before is None or number < before
        if node.kind in ("commit", "opening"):
            if wanted:
                yield Turn(number, tuple(reversed(entries)))
            number, entries = number - 1, []
        elif wanted and (entry := store.take(node.take) if node.take else node.note):
            entries.append(entry)


def waiting(store: Store, at: Node) -> tuple[str, ...]:
    """Who is still to move in the turn, the next one first.

    A script decides, and ends the turn where one of its characters speaks again. Otherwise whoever the last
    move asked to answer goes first, and the rest follow in cast order from the one who made it.
    """
    order = list(store.node(at.state.cast).looks)
    asked: list[str | None] = []
    if at.state.last_move:
        last = store.take(at.state.last_move).move
        start = order.index(last.who) + 1
        order = order[start:] + order[:start]
        asked = [who for who in (last.next, last.to) if who != last.who]
    if scripted := store.script(at.state.script):
        if scripted.who in at.state.done:
            return ()
        asked = [scripted.who]
    return tuple(
        dict.fromkeys(who for who in (*asked, *order) if who and who in order and who not in at.state.done)
    )


def heard(store: Store, at: Node) -> tuple[Move | str, ...]:
    """The last lines and the stage directions among them, oldest first."""
    record: list[Move | str] = []
    lines = 0
    for node in islice(store.ancestry(at), NODES_HEARD):
        if node.take:
            record.append(move := store.take(node.take).move)
            lines += bool(move.line)
        elif node.kind in ("direction", "joins") and node.note:
            record.append(node.note.english(store.names()))
        if lines == LINES_HEARD:
            break
    return tuple(reversed(record))


def same_world(one: Node, other: Node) -> bool:
    return all(
        getattr(one.state, each) == getattr(other.state, each) for each in ("last_move", "cast", "floor")
    )


def fits(store: Store, take: Take, at: Node) -> bool:
    """Whether the take, just as it is, could be the next move after `at`."""
    return (
        take.turn == at.state.turn
        and take.script_line in (None, at.state.script)
        and take.who not in at.state.done
        and same_world(store.node(take.place.after), at)
    )


def since_turn(store: Store, head: Node, turn: int) -> list[Node]:
    """The nodes from the one after which `turn` begins up to `head`, oldest first."""
    nodes = []
    for node in store.ancestry(head):
        nodes.append(node)
        if node.kind in ("commit", "opening") and node.state.turn <= turn:
            break
    return nodes[::-1]
