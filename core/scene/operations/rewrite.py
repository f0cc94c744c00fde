"""Brings a scene up to a new version of its script: a revision, a correction, or the model's reading.

The scene is built again from a new root, and the head moves only at the end. So a stop or a kill changes
nothing, and one undo takes it all back.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from core.base.errors import BadInput, Cancel, stop_if
from core.base.progress import Progress
from core.base.stored import to_stored
from core.scene.breakdown.screenplay import Screenplay
from core.scene.operations.script_cast import as_corrected, begin_script, cast_as_written, lines_of
from core.scene.pipeline.fallbacks import restaged
from core.scene.pipeline.make_take import Maker
from core.scene.pipeline.perform import Moment, Performed
from core.scene.record.cast import Casting, Character, name_key
from core.scene.record.events import Job
from core.scene.record.history import Record, around, looks_of
from core.scene.record.node import Node, Scripted
from core.scene.record.store import first_line
from core.world.serialize import pack


@dataclass
class Rewritten:
    """What became of the moves that had been made."""

    kept: int = 0
    """With their takes. One that follows a change is staged again from where people now stand."""
    made: int = 0
    dropped: int = 0


class Rewriting:
    def __init__(
        self,
        record: Record,
        moment: Callable[[Node], Job[Moment]],
        maker: Callable[[Node], Job[Maker]],
        cancel: Cancel,
    ) -> None:
        self._record, self._store, self._cancel = record, record.store, cancel
        self._moment, self._maker = moment, maker
        self._began = self._end = record.at
        self._old = list(self._store.ancestry(record.at))[::-1]
        self._counts, self._is_same = Rewritten(), True
        """Whether all is so far as it was, so that a take can be used just as it is."""

    def to(
        self, was: Screenplay | None, screenplay: Screenplay, what: str, is_unread: bool
    ) -> Job[Rewritten]:
        store, first = self._store, first_line(self._began.state.script)
        old = [each for n in range(first, first + store.script_left(first)) if (each := store.script(n))]
        screenplay, company = self._cast(was, screenplay)
        lines, looks = lines_of(screenplay), looks_of(company)
        with self._record.change():
            for new in (one for one in company if one.id not in self._record.scene.names):
                store.put_character(new)
            if _as_stored(lines) == _as_stored(old) and looks == self._old[0].looks:
                store.put_screenplay(first, screenplay.to_stored(), is_unread)
                return Rewritten(kept=sum(bool(each.take) for each in self._old))
            self._end = begin_script(store, screenplay, lines, looks, is_unread)
        yield from self._replay(old, lines)
        stop_if(self._cancel)
        self._record.revise(self._began, self._end, what, self._end.state.script)
        return self._counts

    def _cast(self, was: Screenplay | None, screenplay: Screenplay) -> tuple[Screenplay, list[Character]]:
        """Everyone keeps their look, unless what is said of them has changed."""
        scene = self._record.scene
        known = {each.id: each for each in self._store.company(self._old[0])}
        ids = {name_key(name): who for who, name in scene.names.items()}
        ids |= {name_key(name): who for name, who in (was.ids if was else {}).items()}
        before = {each.name: (each.sex, each.age, each.about) for each in was.breakdown.people} if was else {}
        cast, used = dict[str, Character](), len(scene.names)
        for person in screenplay.breakdown.people:
            own = known.get(ids.get(name_key(person.name), ""))
            said = person.sex, person.age, person.about
            is_corrected = bool(was) and person.name in {*screenplay.corrections.people.keys()} | {
                *(was.corrections.people if was else ())
            }
            is_settled = before.get(person.name, said) == said or (
                person.name in screenplay.as_cast and not is_corrected
            )
            if own and is_settled:
                cast[person.name] = own
            elif own and (look := as_corrected(screenplay, person.name, own.look)):
                cast[person.name] = replace(own, look=look)
            else:
                others = [
                    each
                    for each in {**known, **{one.id: one for one in cast.values()}}.values()
                    if each is not own
                ]
                asked = Casting(person.name, style=own.look.style if own else None)
                (new,) = cast_as_written(
                    screenplay, [asked], scene.settings.model, scene.settings.situation, others, used
                )
                cast[person.name] = (
                    replace(own, look=new.look)
                    if own
                    else replace(new, id=ids.get(name_key(new.name), new.id))
                )
                used += cast[person.name].id not in scene.names
        extras = was.extras if was else [each.name for each in known.values() if each not in cast.values()]
        for name in (each for each in extras if name_key(each) not in map(name_key, cast)):
            cast[name] = known[ids[name_key(name)]]
        named = {each.name for each in screenplay.breakdown.people}
        new_ids = {name: each.id for name, each in cast.items()}
        return replace(screenplay, ids=new_ids, extras=tuple(each for each in cast if each not in named)), [
            *cast.values()
        ]

    def _replay(self, old: Sequence[Scripted], lines: Sequence[Scripted]) -> Job[None]:
        first, played = (
            first_line(self._began.state.script),
            self._began.state.script - first_line(self._began.state.script),
        )
        changes = SequenceMatcher(
            None, [each.move_alone for each in old], [each.move_alone for each in lines], autojunk=False
        ).get_opcodes()
        same = {i + n: j + n for kind, i, end, j, _ in changes if kind == "equal" for n in range(end - i)}
        unchanged = {*same.values()}
        born = [each for each in self._old[:2] if each.undo is None]
        self._is_same = _stage_of(born[-1]) == _stage_of(self._end)
        told = {text for each in old for text in (*each.before, *each.after, each.fade_out) if text}
        cuts = [each.cut["set"] for each in old if each.cut]
        for done, node in enumerate(self._old[len(born) :]):
            stop_if(self._cancel)
            is_scripts = node.kind in ("direction", "fade_out") and node.text in told
            if (
                is_scripts
                or node.kind == "revision"
                or (node.kind == "cut" and _plain(node.floor["set"]) in _plain(cuts))
            ):
                continue
            yield Progress("restage", f"Restaging turn {node.state.turn}", done / len(self._old))
            if node.kind == "move" and node.take and self._store.take(node.take).script_line is not None:
                if (number := same.get(node.state.script - first - 1)) is None:
                    self._is_same, self._counts.dropped = False, self._counts.dropped + 1
                    continue
                yield from self._catch_up(lines, number, unchanged)
                self._accept(
                    lines,
                    number,
                    (yield from self._kept(node.take, lines[number])),
                    old[node.state.script - first - 1 :],
                )
            elif self._is_same or node.kind not in ("commit", "listens"):
                if node.take and node.state.script - first == len(old):
                    yield from self._catch_up(lines, len(lines), unchanged)
                yield from self._copy(node)
        reached = max(
            (end for _, i, old_end, _, end in changes if old_end <= played and i < played), default=0
        )
        yield from self._catch_up(lines, len(lines) if played == len(old) else reached, unchanged)
        if self._end.state.done and not self._began.state.done:
            self._add(Node("commit"))

    def _catch_up(self, lines: Sequence[Scripted], until: int, unchanged: set[int]) -> Job[None]:
        """Make the new moves before that line. An old one with no take was deleted, and stays so."""
        for number in range(self._end.state.script - first_line(self._end.state.script), until):
            if number in unchanged:
                self._accept(lines, number, None)
                continue
            self._is_same = False
            self._open_turn(lines[number].who)
            maker = yield from self._maker(self._end)
            self._accept(lines, number, self._save((yield from maker.proposal(lines[number].who))))
            self._counts.made += 1

    def _kept(self, take: int, line: Scripted | None = None) -> Job[int]:
        self._counts.kept += 1
        old = self._store.take(take)
        if not old.directed:
            self._open_turn(old.who)
        if self._is_same:
            return take
        moment = yield from self._moment(self._end)
        return self._save(restaged(moment, replace(old, script_line=self._end.state.script) if line else old))

    def _accept(
        self, lines: Sequence[Scripted], number: int, take: int | None, old: Sequence[Scripted] = ()
    ) -> None:
        """`old` are the lines from the one that it was."""
        script = first_line(self._end.state.script) + number
        before, after = around(self._store, script, self._end)
        for node in (*before, *[Node("move", take=take, who=lines[number].who)] * bool(take), *after):
            self._end = self._store.add_node(node, self._end, script + 1)
        if old:
            self._is_same &= _plain([each.cut for each in old[1:2]]) == _plain(
                [each.cut for each in lines[number + 1 : number + 2]]
            ) or not any(each.cut for each in (*old[1:2], *lines[number + 1 : number + 2]))
        self._end = replace(self._end, state=replace(self._end.state, script=script + 1))

    def _copy(self, node: Node) -> Job[None]:
        """One of the director's own. It goes if it is about someone who is no longer there."""
        looks = self._store.node(self._end.state.cast).looks
        if node.who and node.who not in looks and node.kind != "joins":
            self._is_same, self._counts.dropped = False, self._counts.dropped + bool(node.take)
            return
        if node.take:
            node = replace(node, take=(yield from self._kept(node.take)))
        if node.kind in ("joins", "recast") and node.who:
            node = replace(node, looks={**looks, node.who: node.looks[node.who]})
        self._add(node)

    def _open_turn(self, who: str) -> None:
        if who in self._end.state.done:
            self._add(Node("commit"))

    def _add(self, node: Node) -> None:
        self._end = self._store.add_node(replace(node, undo=None), self._end)

    def _save(self, performed: Performed) -> int:
        take, performance = performed
        if performance is None:
            raise BadInput(f"A move of turn {take.turn} can't be performed: {'; '.join(take.reasons)}")
        return self._store.add_take(take, pack(performance))


def _stage_of(node: Node) -> object:
    return _plain((node.kind, node.looks, node.floor))


def _as_stored(lines: Sequence[Scripted]) -> object:
    return _plain([to_stored(each) for each in lines])


def _plain(value: object) -> Any:
    """As it is once it has been stored, with lists for tuples."""
    return json.loads(json.dumps(value))
