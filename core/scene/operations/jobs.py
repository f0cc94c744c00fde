"""The slow operations on a scene, each as a job that yields events. `Production` documents them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.base.errors import BadInput, Cancel, stop_if, unknown
from core.body.look import Look
from core.models.personas.push import NO_PUSH
from core.program.planning.planner import safe_plan
from core.scene.breakdown.asking import with_answers
from core.scene.breakdown.live import read_live
from core.scene.breakdown.sheet import Reading
from core.scene.operations.apply_floor_plan import rearrange
from core.scene.operations.create import adopt_profile, require_own_model
from core.scene.operations.cut_to import cut_to
from core.scene.operations.revise import Revision
from core.scene.operations.scripting import Scripting
from core.scene.operations.stage_direction import Acting, Directed, has_deeds
from core.scene.pipeline.fallbacks import best_of, fallbacks, restaged
from core.scene.pipeline.make_take import Maker, Manner, addressee
from core.scene.pipeline.model_prefetch import Asking
from core.scene.pipeline.perform import Moment, Performed
from core.scene.pipeline.warm_up import Crew
from core.scene.record.cast import Casting, Character, cast_people, name_key
from core.scene.record.cut import Cut
from core.scene.record.events import Began, Job, Kept
from core.scene.record.history import Record, looks_of
from core.scene.record.limits import MAX_LINE, limited
from core.scene.record.node import Node
from core.scene.record.personas import keep_personas, on_offer
from core.scene.record.queries import fits, last_own_move, same_world
from core.scene.record.seeds import move_seed
from core.scene.record.take import Take
from core.scene.staging.floor_plan import FloorPlan
from core.world.move import EXTENSIONS, Action, Move
from core.world.performance import Performance, Transition
from core.world.things import Set
from grammars.vocabulary import MOODS

Actions = str | Sequence[Action] | None


def require_someone(record: Record) -> None:
    if record.scene.is_deserted:
        name = record.scene.cast[0].name
        raise BadInput(
            f"Everyone has left the scene. Call someone back with a stage direction, such as "
            f'"{name} comes back", or with a note to them.'
        )


def next_to_move(record: Record, who: str | None) -> str:
    """Someone who has left may be named, and then walks in again."""
    scene = record.scene
    if who is None:
        require_someone(record)
        if scene.can_commit:
            raise BadInput(f"Everyone has had their part in turn {scene.turn.number}. Commit it first.")
        return scene.take.who if scene.take else scene.waiting[0]
    character = scene.in_cast(who)
    if character.id in record.at.state.done:
        raise BadInput(f"{character.name} has already had their part in turn {scene.turn.number}.")
    return character.id


def under_review(record: Record, take: Take | None) -> Take:
    if found := take or record.scene.take:
        return found
    raise BadInput("There is no take under review.")


@dataclass(frozen=True)
class Directing:
    record: Record
    crew: Crew
    cancel: Cancel
    manner: Manner

    @property
    def scripting(self) -> Scripting:
        return Scripting(
            self.record, partial(self.crew.loaded, self.cancel), self._moment, self._maker, self.cancel
        )

    def at_rest(self) -> Job[Performance]:
        moment = yield from self._moment(self.record.at)
        who = max(moment.world.people, key=lambda each: moment.world.people[each].present)
        move = Move(who, None, None, "", unseen=None if moment.world.people[who].present else "off")
        still = Take(moment.node.place, move, 0, program=safe_plan(fps=moment.fps))
        performance = replace(moment, early=None, cut=None).perform(still)[1]
        assert performance is not None, "standing still always compiles"
        return performance

    def propose(self, who: str | None) -> Job[Take]:
        yield from self.scripting.read()
        who = next_to_move(self.record, who)
        maker = yield from self._maker(self.record.at)
        return (yield from self._keep((yield from maker.proposal(who))))

    def reroll(self, body_only: bool) -> Job[Take]:
        take = under_review(self.record, None)
        if not body_only:
            return (yield from self.propose(take.who))
        maker = yield from self._maker(self.record.at)
        yield Began(take.who)
        return (yield from self._keep((yield from maker.body(maker.next_body(take)))))

    def write(
        self, line: str, actions: Actions, who: str | None, to: str | None, take: Take | None
    ) -> Job[Take]:
        if take is None:
            who, take = next_to_move(self.record, who), self.record.scene.take
            if take is None or take.who != who:
                move = self._written(Move(who, None, None, ""), line, actions, to)
                return (yield from self._keep((yield from self._made_from(move, self.record.at))))
        if actions in (take.actions_text(names := self.record.scene.names), take.ordered_text(names)):
            actions = take.move.actions
        move = self._written(take.move, line, actions, to)
        revision = Revision.of(self.record, take)
        maker = yield from self._maker(
            revision.before if revision else self.record.store.node(take.place.after)
        )
        edit = replace(maker.steered(take), move=move, made="written", origin=take.id, body_attempt=0)
        edit = replace(edit, directed=take.directed and move == take.move)
        if take.program_by == "user" and take.playable and move.actions == take.move.actions:
            performed = maker.moment.perform(replace(edit, line_by="user"))
        else:
            performed = yield from maker.whole(replace(edit, line_by="user"))
        if move.line == take.move.line:
            performed = replace(performed[0], line_by=take.line_by), performed[1]
        return (yield from self._apply(performed, revision, take, "line"))

    def block(
        self, blank: Move, line: str, actions: Actions, to: str | None, moods: Mapping[str, float]
    ) -> Job[Take]:
        who, at = next_to_move(self.record, blank.who), self.record.at
        if blank.unseen not in (None, *EXTENSIONS):
            raise BadInput(unknown("way to be unseen", str(blank.unseen), EXTENSIONS))
        if stranger := next((mood for mood in moods if mood not in MOODS), None):
            raise BadInput(unknown("mood", stranger, MOODS))
        move, moment = (
            self._written(replace(blank, who=who), line, actions, to and self.record.scene.in_cast(to).id),
            (yield from self._moment(at)),
        )
        return (
            yield from self._by_rules(
                moment, Take(at.place, move, 0, made="written", line_by="user", moods=moods)
            )
        )

    def block_script(self, moods: Callable[[str], Mapping[str, float]]) -> Job[Take]:
        at = self.record.at
        if (line := self.record.store.script(at.state.script)) is None:
            raise BadInput("The script has no more lines.")
        next_to_move(self.record, line.who)
        moment = yield from self._moment(at)
        move = replace(
            line.move, to=line.to or (addressee(self.record, moment, line.move) if line.line else None)
        )
        take = Take(at.place, move, 0, line_by="script", script_line=at.state.script, moods=moods(line.line))
        return (yield from self._by_rules(moment, take))

    def _by_rules(self, moment: Moment, take: Take) -> Job[Take]:
        seed = move_seed(self.record.scene.settings.seed, take.place, take.who, 0)
        take = moment.staged(replace(take, seed=seed, note=moment.node.state.note_to(take.who)))
        by_rules = (replace(each, program_by="planner") for each in fallbacks(moment, take))
        return (yield from self._keep(best_of(moment, by_rules)))

    def edit_program(self, text: str, take: Take | None) -> Job[Take]:
        take = under_review(self.record, take)
        revision = Revision.of(self.record, take)
        moment = yield from self._moment(self.record.store.node(take.place.after))
        return (yield from self._apply(moment.edited(take, text), revision, take, "program"))

    def twin(self, take: Take | None, keep_line: bool) -> Job[Take]:
        take = under_review(self.record, take)
        if not take.push:
            raise BadInput("This take was made with no push, so it is its own twin at dose 0.")
        takes = self.record.store.takes(take.turn)
        made = [each for each in takes if (each.twin_of, each.keeps_line) == (take.id, keep_line)]
        if made and made[-1].report.ok:
            return made[-1]
        maker = yield from self._maker(self.record.store.node(take.place.after))
        twin = replace(
            take,
            made="twin",
            origin=take.id,
            push=NO_PUSH,
            dose=0.0,
            second_dose=0.0,
            model=maker.model,
            keeps_line=keep_line,
        )
        if keep_line:
            yield Began(take.who)
            return (yield from self._keep((yield from maker.body(twin)), review=False))
        if take.line_by == "model":
            twin = replace(twin, move=Move(take.who, None, None, ""))
        elif all(action.kind for action in take.move.actions):
            twin = replace(twin, move=replace(take.move, actions=()))
        return (yield from self._keep((yield from maker.whole(twin)), review=False))

    def revive(self, take: Take) -> Job[Take]:
        store = self.record.store
        if revision := Revision.of(self.record, take, or_its_stand_in=True):
            if revision.move.take == take.id:
                raise BadInput(f"Take {take.id} is already in the scene.")
            if not take.playable:
                raise BadInput(f"Take {take.id} never compiled. Mend its program first.")
            if same_world(store.node(take.place.after), revision.before):
                return (yield from self._revise(revision.replace(take, self.cancel)))
            moment = yield from self._moment(revision.before)
            return (yield from self._revise(revision.replace(restaged(moment, take), self.cancel)))
        if fits(store, take, self.record.at):
            yield Kept(take := self.record.review(take))
            return take
        if take.who not in (each.id for each in self.record.scene.cast):
            raise BadInput(f"{self.record.scene.names[take.who]} is not in the scene on this branch.")
        next_to_move(self.record, take.who)
        return (yield from self._restage_for_review(take))

    def insert(self, before: Take, who: str, line: str, actions: Actions, to: str | None) -> Job[Take]:
        revision, character = self._cut_at(before), self.record.scene.character(who)
        move = self._written(Move(character.id, None, None, ""), line, actions, to)
        if move.who not in (each.id for each in self.record.store.cast(revision.before)):
            raise BadInput(
                f"{character.name} has not yet joined the scene in turn {before.turn}, or was left out."
            )
        take, performance = yield from self._made_from(move, revision.before)
        return (
            yield from self._revise(
                revision.insert((replace(take, script_line=None), performance), self.cancel)
            )
        )

    def delete(self, take: Take) -> Job[None]:
        revision, pending = self._cut_at(take), self.record.scene.take
        yield from self._moment(self.record.at)
        yield from revision.delete(self.cancel)
        yield from self._carry(pending)

    def add_character(self, casting: Casting) -> Job[Character]:
        scene = self.record.scene
        # Someone of that name on another branch, or undone, is the same person coming back.
        absent = {name_key(name): who for who, name in scene.names.items()}
        store, model = self.record.store, self.crew.profile.speaker
        left_behind = (each for each in scene.company if each not in scene.cast)
        if known := next(
            (each for each in left_behind if name_key(each.name) == name_key(casting.name)), None
        ):
            casting = casting.of(known)
        offered = on_offer(store, model, scene.company) if casting.persona or casting.second else ()
        (new,) = cast_people(
            [casting],
            model,
            scene.cast,
            len(scene.names),
            personas=offered,
            situation=scene.settings.situation,
        )
        if new.persona:
            require_own_model(self.record, self.crew.profile)
            with self.record.change():
                keep_personas(store, model, [new.steering], offered)
        new = replace(new, id=absent.get(name_key(new.name), new.id))
        return (yield from self._change_cast(Node("joins", who=new.id), (*scene.cast, new), new))

    def recast(self, who: str, look: Look) -> Job[Character]:
        scene = self.record.scene
        new = replace(was := scene.in_cast(who), look=look.playing(was.look))
        if new in scene.cast:
            return new
        cast = tuple(new if each.id == new.id else each for each in scene.cast)
        return (yield from self._change_cast(Node("recast", who=new.id, text=look.name), cast, new))

    def floor_plan(self) -> Job[FloorPlan]:
        return FloorPlan.of((yield from self._moment(self.record.at)).world)

    def rearrange(self, plan: FloorPlan) -> Job[None]:
        yield from self._moment(self.record.at)
        pending, before = self.record.scene.take, self.record.at
        rearrange(self.record, plan)
        if self.record.at != before:
            yield from self._carry(pending)

    def cut(
        self, place: str | Set | None, time: str | None, transition: Transition, cast: Sequence[str] | None
    ) -> Job[Cut]:
        self.record.store.file.require_writable()
        yield from self._moment(self.record.at)
        return cut_to(self.record, place, time, transition, cast)

    def direct(self, text: str) -> Job[Directed]:
        text = limited(text, "A stage direction", MAX_LINE)
        pending, readings = self.record.scene.take, list[Reading]()
        self.record.store.file.require_writable()
        if has_deeds(self.record.scene, text):
            readings = yield from self._read(text, (yield from self._moment(self.record.at)))
            if self.crew.is_loaded:
                adopt_profile(self.record, self.crew.profile)
        if (directed := Acting(self.record, self.cancel).out(text, readings)).takes:
            yield from self._carry(pending)
        return directed

    def redo_body(self, take: Take) -> Job[None]:
        """Give a move of the scene another body in place, if one passes."""
        revision = self._cut_at(take)
        maker = yield from self._maker(revision.before)
        performed = yield from maker.body(maker.next_body(take))
        if performed[0].report.ok:
            yield Kept((yield from revision.replace(performed, self.cancel)))

    def _written(self, move: Move, line: str, actions: Actions, to: str | None) -> Move:
        if actions is not move.actions:
            move = replace(move, delivery=None, asides=None)
        if actions is None or isinstance(actions, str):
            text = limited(actions or "", "A move's actions", MAX_LINE, may_be_empty=True)
            actions = [Action(text=text)] if text else []
        to = move.to if to is None else self.record.scene.character(to).id
        if to == move.who:
            raise BadInput("A character can't be their own addressee.")
        line = limited(line, "A line", MAX_LINE, may_be_empty=True)
        return replace(move.saying(line), to=to, actions=tuple(actions))

    def _made_from(self, move: Move, at: Node) -> Job[Performed]:
        """A move that the director wrote. It stands in for the script's line if that is its character's."""
        maker = yield from self._maker(at)
        scripted = self.record.store.script(at.state.script)
        number = at.state.script if scripted and scripted.who == move.who else None
        take = replace(maker.blank(move.who), move=move, made="written", line_by="user", script_line=number)
        return (yield from maker.whole(take))

    def _apply(self, performed: Performed, revision: Revision | None, edited: Take, draft: str) -> Job[Take]:
        if revision and performed[1]:
            take = yield from self._revise(revision.replace(performed, self.cancel))
        else:
            take = yield from self._keep(performed)
        self.record.store.put_draft(edited.id, draft, None)
        return take

    def _revise(self, revising: Job[Take]) -> Job[Take]:
        pending = self.record.scene.take
        yield from self._moment(self.record.at)
        take = yield from revising
        yield Kept(take)
        yield from self._carry(pending)
        return take

    def _cut_at(self, take: Take) -> Revision:
        if revision := Revision.of(self.record, take):
            return revision
        raise BadInput(f"Take {take.id} is not a move of this branch.")

    def _change_cast(self, node: Node, cast: tuple[Character, ...], changed: Character) -> Job[Character]:
        yield from self.crew.ready([each.look for each in cast], self.cancel, model=False)
        pending = self.record.scene.take
        with self.record.change():
            self.record.store.put_character(changed)
            self.record.append(replace(node, looks=looks_of(cast)))
        yield from self._carry(pending)
        return changed

    def _carry(self, pending: Take | None) -> Job[None]:
        """Bring the take that was under review into a World that has changed. It is too late to cancel.

        It is dropped if its character has left meanwhile, since it would bring them straight back.
        """
        if pending and pending.who in self.record.at.state.gone and not pending.count("enter"):
            return
        if pending and pending.who not in self.record.at.state.done:
            yield from replace(self, cancel=None)._restage_for_review(pending)

    def _restage_for_review(self, take: Take) -> Job[Take]:
        moment = yield from self._moment(self.record.at)
        if take.script_line != moment.node.state.script:
            take = replace(take, script_line=None)
        return (yield from self._keep(restaged(moment, take)))

    def _keep(self, performed: Performed, *, review: bool = True) -> Job[Take]:
        stop_if(self.cancel)
        take = self.record.keep(*performed, review=review)
        yield Kept(take)
        return take

    def _read(self, text: str, moment: Moment) -> Job[list[Reading]]:
        """The model reads what the rules leave open, if it is loaded already."""
        last = last_own_move(self.record.store, moment.node)
        read = partial(read_live, text, moment.world, last=last.who if last else None)
        if not self.crew.is_loaded:
            return read({})[0]
        return (yield from with_answers(read, {}, partial(self.crew.loaded, self.cancel), self.cancel))

    def _moment(self, at: Node, *, model: bool = False) -> Job[Moment]:
        yield from self.crew.ready(
            [each.look for each in self.record.store.cast(at)], self.cancel, model=model
        )
        return Moment.after(self.record.store, at)

    def _maker(self, at: Node) -> Job[Maker]:
        self.record.store.file.require_writable()
        moment = yield from self._moment(at, model=True)
        adopt_profile(self.record, self.crew.profile)
        models = Asking(self.crew.models, self.crew.prefetch.ask)
        return Maker(self.record, models, self.crew.profile.speaker, moment, self.cancel, self.manner)
