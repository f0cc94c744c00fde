"""Reads the history tree from a branch head: the current scene, its turns, and whose move is next."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from core.scene.record.node import Node
from core.scene.record.scene import Note, Scene, Turn
from core.scene.record.store import Store
from core.scene.record.take import Take
from core.world.move import Move

Endings = set[tuple[int | None, str]]
"""Each take that a cut or a fade-out follows, with the kind of that node."""


def read_scene(store: Store) -> Scene:
    head = store.head()
    node = store.node(head.node)
    return Scene(
        path=store.file.path,
        settings=store.settings(),
        cast=store.cast(node),
        company=store.company(node),
        names=store.names(),
        branch=head.name,
        turn=next(read_turns(store, node)),
        take=store.take(head.take) if head.take else None,
        waiting=waiting(store, node),
        can_undo=node.undo is not None,
        can_redo=bool(head.redo),
        script_left=store.script_left(node.state.script),
        outside=node.state.outside,
        notes=dict(node.state.notes),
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
    Whoever has left is passed over, unless the script or a private note calls them back.
    """
    order = list(store.node(at.state.cast).looks)
    asked: list[str | None] = []
    excused = {*at.state.done, *(who for who in at.state.gone if not at.state.note_to(who))}
    if last := last_own_move(store, at):
        start = order.index(last.who) + 1
        order = order[start:] + order[:start]
        asked = [who for who in (last.next, last.to) if who != last.who]
    if scripted := store.script(at.state.script):
        if scripted.who in at.state.done:
            return ()
        asked = [scripted.who]
        excused.discard(scripted.who)
    return tuple(
        dict.fromkeys(who for who in (*asked, *order) if who and who in order and who not in excused)
    )


def last_own_move(store: Store, at: Node) -> Move | None:
    """The latest move since the last cut that was not just a stage direction's doing."""
    while at.state.last_move and at.state.has_begun:
        if not (take := store.take(at.state.last_move)).directed:
            return take.move
        at = store.node(take.place.after)
    return None


def endings_among(nodes: Iterable[Node]) -> Endings:
    return {(node.state.last_move, node.kind) for node in nodes if node.kind in ("cut", "fade_out")}


def endings_of(store: Store, head: Node, take: int) -> Endings:
    """One move's, on the branch that ends at `head`. The branch is read only if any branch has some."""
    if (first := store.first_ending(take)) is None:
        return set()
    return endings_among(takewhile(lambda node: node.id >= first, store.ancestry(head)))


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
