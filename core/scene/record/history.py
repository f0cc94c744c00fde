"""Writes to the scene's history tree. Nodes are only added; branch heads move, and take statuses follow."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, takewhile

from core.base.errors import BadInput, unknown
from core.scene.record.cast import Character
from core.scene.record.cut import cut_from_stored, cut_node
from core.scene.record.limits import MAX_NAME, limited
from core.scene.record.node import Head, Node
from core.scene.record.queries import fits, read_scene, since_turn
from core.scene.record.scene import Branch, Scene
from core.scene.record.store import Store
from core.scene.record.take import Take
from core.scene.record.witness import Witness
from core.scene.record.writer_lock import Busy
from core.world.performance import Performance
from core.world.serialize import pack

FIRST_BRANCH = "main"


def looks_of(cast: Iterable[Character]) -> dict[str, object]:
    return {each.id: each.look.model_dump(mode="json") for each in cast}


def accepting(store: Store, take: Take, at: Node) -> tuple[list[Node], int | None]:
    """The nodes that accepting a take adds after `at`, and the script's next line if it moves that on."""
    move = Node("move", take=take.id, who=take.who)
    if take.script_line is None or not store.script(take.script_line):
        return [move], None
    before, after = around(store, take.script_line, at)
    return [*before, move, *after], take.script_line + 1


def around(store: Store, number: int, at: Node) -> tuple[list[Node], list[Node]]:
    """The nodes that a script puts before one of its lines, and those after it, up to the next line."""
    line, following = store.script(number), store.script(number + 1)
    assert line
    before, after = ([Node("direction", text=text) for text in part] for part in (line.before, line.after))
    after += [Node("fade_out", text=line.fade_out)] * bool(line.fade_out)
    if following and following.cut:
        after.append(cut_node(cut_from_stored(following.cut), store.looks(at)))
    return before, after


class Record:
    """Each change is one transaction, after which `scene` and `at` are replaced."""

    def __init__(self, store: Store) -> None:
        self.store, self.witness = store, Witness()
        with store.file.transaction(writing=False):
            self.scene, self.at, self._head = self._read()

    def _read(self) -> tuple[Scene, Node, Head]:
        head = self.store.head()
        return read_scene(self.store), self.store.node(head.node), head

    @contextmanager
    def change(self) -> Iterator[Head]:
        with self.store.file.exclusive():
            saved = self.scene, self.at, self._head
            try:
                with self.store.file.transaction(writing=True):
                    self._require_unmoved()
                    yield self._head
                    after = self._read()
                saved = after
            finally:
                # After a failure this also takes back what a nested change had set.
                self.scene, self.at, self._head = saved

    def _require_unmoved(self) -> None:
        """The writer's lock does not stop another user, or a director on another machine."""
        if self.store.head() != self._head:
            raise Busy(
                f"{self.store.file.path} has been changed by another director since it was opened here. "
                "Close it there, and open it again here."
            )

    def keep(self, take: Take, performance: Performance | None, *, review: bool) -> Take:
        """Save a take. With `review` it goes under review, unless the scene has moved on meanwhile."""
        packed = pack(performance) if performance else None
        with self.change() as head:
            number = self.store.add_take(take, packed)
            if review and fits(self.store, take, self.at):
                self._move(head, replace(head, take=number))
            self._settle([number])
            return self.store.take(number)

    def review(self, take: Take) -> Take:
        with self.change() as head:
            self._move(head, replace(head, take=take.id))
            return self.store.take(take.id)

    def accept(self, force: bool) -> Take:
        with self.change() as head:
            take = self.scene.take
            if take is None:
                raise BadInput("There is no take to accept.")
            if not take.playable:
                raise BadInput("This take never compiled. Mend its program, or reroll it.")
            if not take.report.ok and not force:
                raise BadInput(f"This take fails a check: {'; '.join(take.reasons)}.")
            self._step(head, *accepting(self.store, take, self.at))
            return self.store.take(take.id)

    def commit(self) -> None:
        with self.change() as head:
            if not self.scene.can_commit:
                names = [self.scene.names[who] for who in self.scene.waiting]
                cause = (
                    "a take waits to be accepted" if self.scene.take else f"still to move: {', '.join(names)}"
                )
                raise BadInput(f"Turn {self.scene.turn.number} can't be committed yet; {cause}.")
            self._step(head, [Node("commit")])

    def append(self, *nodes: Node) -> None:
        with self.change() as head:
            self._step(head, nodes)

    def revise(self, began_at: Node, end: Node, what: str, script: int | None = None) -> None:
        """Move the head to a rewritten line of nodes, in one step that `undo` takes back whole.

        The script stays at its line, unless `script` is another.
        """
        script = began_at.state.script if script is None else script
        with self.change() as head:
            if head.node != began_at.id:
                raise BadInput("The scene changed while it was being revised, so the revision was dropped.")
            marker = Node("revision", text=what, state=began_at.state, undo=(head.node, head.take))
            self._leave_redo(head)
            self._move(head, Head(head.name, self.store.add_node(marker, end, script).id))

    def undo(self) -> str:
        with self.change() as head:
            if self.at.undo is None:
                raise BadInput("There is nothing to undo.")
            self._go(head, *self.at.undo, (*head.redo, (head.node, head.take)))
            return self._describe(self.at)

    def redo(self) -> str:
        with self.change() as head:
            if not head.redo:
                raise BadInput("There is nothing to redo.")
            self._go(head, *head.redo[-1], head.redo[:-1])
            return self._describe(self.store.node(head.redo[-1][0]))

    def branches(self) -> list[Branch]:
        return [
            Branch(head.name, self.store.node(head.node).state.turn - 1, head.name == self.scene.branch)
            for head in self.store.heads()
        ]

    def branch_from(self, turn: int, name: str | None) -> Branch:
        with self.change():
            if not 1 <= turn <= self.at.state.turn:
                raise BadInput(f"There is no turn {turn}: this branch has turns 1 to {self.at.state.turn}.")
            name = limited(name or self._unused(f"from turn {turn}"), "A branch's name", MAX_NAME)
            if name != self._unused(name):
                raise BadInput(f"There is already a branch called {name!r}.")
            first, *later = since_turn(self.store, self.at, turn)
            # The cut with which a script opens is no step that anyone took.
            born = [
                each
                for each in later[:1]
                if first.parent is None and each.kind == "cut" and each.undo is None
            ]
            self.store.put_head(Head(name, (born or [first])[0].id))
            self.store.put_settings(branch=name)
        return Branch(name, turn - 1, True)

    def switch(self, name: str) -> None:
        with self.change():
            names = [head.name for head in self.store.heads()]
            if name not in names:
                raise BadInput(unknown("branch", name, names))
            self.store.put_settings(branch=name)

    def _step(self, head: Head, nodes: Sequence[Node], script: int | None = None) -> None:
        """Add nodes that are undone as one."""
        if head.redo and self._repeats(head, nodes):
            self._go(head, *head.redo[-1], head.redo[:-1])
            return
        self._leave_redo(head)
        end = self.at
        for node in nodes:
            end = self.store.add_node(replace(node, undo=(head.node, head.take)), end, script)
        self._go(head, end.id, None, ())

    def _repeats(self, head: Head, nodes: Sequence[Node]) -> bool:
        """Whether the step is the very one that was last undone."""
        undone = self.store.ancestry(self.store.node(head.redo[-1][0]))
        return all(
            getattr(was, name) == getattr(node, name)
            for node, was in zip(reversed(nodes), undone, strict=False)
            for name in ("kind", "take", "who", "text", "looks", "floor")
        )

    def _leave_redo(self, head: Head) -> None:
        """A new step ends redo, so turns that were undone become a branch of their own."""
        if any(self.store.node(node).kind in ("commit", "revision") for node, _ in head.redo):
            name = self._unused(f"undone at turn {self.at.state.turn}")
            self._move(Head(name, head.node), Head(name, head.redo[0][0]))

    def _go(self, head: Head, node: int, take: int | None, redo: tuple[tuple[int, int | None], ...]) -> None:
        """The take under review stays there if it still fits."""
        if self.scene.take and fits(self.store, self.scene.take, self.store.node(node)):
            take = self.scene.take.id
        self._move(head, Head(head.name, node, take, redo))

    def _move(self, old: Head, new: Head) -> None:
        self.store.put_head(new)
        takes = [old.take, new.take]
        ends = [old.node, new.node]
        while ends[0] != ends[1]:
            ends.sort()
            node = self.store.node(ends[1])
            takes.append(node.take)
            ends[1] = node.parent or ends[0]
        self._settle([take for take in takes if take])

    def _settle(self, takes: Sequence[int]) -> None:
        """Store the status that the heads now give each of these takes."""
        heads = self.store.heads()
        accepted: set[int | None] = set()
        if oldest := min(filter(None, map(self.store.first_node_of, takes)), default=None):
            for head in heads:
                line = self.store.ancestry(self.store.node(head.node))
                accepted.update(node.take for node in takewhile(lambda node: node.id >= oldest, line))
        for take in set(takes):
            if take in accepted:
                self.store.put_status(take, "accepted")
            elif not self.store.passed(take):
                self.store.put_status(take, "rejected")
            elif any(head.take == take for head in heads):
                self.store.put_status(take, "pending")
            else:
                self.store.put_status(take, "twin" if self.store.take(take).twin_of else "rerolled")

    def _unused(self, name: str) -> str:
        taken = {head.name for head in self.store.heads()}
        return next(each for n in count(1) if (each := name if n == 1 else f"{name} ({n})") not in taken)

    def _describe(self, node: Node) -> str:
        name = self.scene.names.get(node.who or "", "")
        return {
            "move": f"{name}'s move",
            "listens": f"{name}'s listening",
            "direction": "a stage direction",
            "note": f"a private note to {name}",
            "joins": f"the arrival of {name}",
            "recast": f"the recasting of {name}",
            "cut": "the cut",
            "fade_out": "the fade-out",
            "commit": f"the commit of turn {node.state.turn - 1}",
        }.get(node.kind, node.text)
