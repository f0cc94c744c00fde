"""`Production`, the API through which the app, the command line and the MCP server work on a scene."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, Self

from core.base.errors import BadInput, Cancel, unknown
from core.base.lazy_sequence import LazySequence
from core.base.progress import finish
from core.body.look import Look
from core.body.lookbook import find_look
from core.checks.report import Report
from core.models.client import Models, ModelSource
from core.models.messages.guards import Guards
from core.models.personas.lookup import find_persona
from core.models.personas.persona import Persona
from core.models.personas.push import check_dose
from core.models.weights.profiles import Profile
from core.scene.breakdown.correcting import corrected
from core.scene.breakdown.sheet import Breakdown
from core.scene.operations.autorun import run_unattended
from core.scene.operations.create import choose_profile, create_scene, profile_for_new, require_own_model
from core.scene.operations.jobs import Actions, Directing, next_to_move, under_review
from core.scene.operations.prefetch_next import work_ahead
from core.scene.operations.restyle import restyled
from core.scene.operations.rewrite import Rewritten
from core.scene.operations.scripting import require_screenplay, screenplay_of
from core.scene.operations.stage_direction import Directed, has_deeds
from core.scene.pipeline.make_take import Manner
from core.scene.pipeline.perform import Moment
from core.scene.pipeline.warm_up import Crew
from core.scene.record.cast import Casting, Character, described, energy_of, free_name, with_secret
from core.scene.record.cut import Cut
from core.scene.record.database import SceneFile
from core.scene.record.doses import Steering
from core.scene.record.events import Job
from core.scene.record.history import Record
from core.scene.record.limits import MAX_LINE, limited
from core.scene.record.node import Node
from core.scene.record.personas import keep_personas, on_offer
from core.scene.record.queries import Endings, endings_among, endings_of, read_turns
from core.scene.record.scene import Branch, Scene, Turn
from core.scene.record.store import Store
from core.scene.record.take import Take
from core.scene.script import Script
from core.scene.staging.floor_plan import FloorPlan
from core.world.move import Move, Unseen
from core.world.performance import SHOTS, Performance, Transition
from core.world.set_files import find_set
from core.world.things import Set, key

DraftKind = Literal["program", "line"]


class Production:
    """An open scene. Every change is saved as it is made, and any thread may call any method.

    Slow work is a `Job`: a generator of events, which `finish` runs to its result. It builds the bodies and
    loads the model if it needs them, holds no lock meanwhile, and raises `Cancelled` once `cancel` is set.
    `who` is a character's id or name. Where `take` is optional, it defaults to the one under review.
    """

    def __init__(self, record: Record, crew: Crew) -> None:
        self._record, self._store, self._crew = record, record.store, crew
        self.measure_shifts = False
        """Whether each `Token` says how much the push changed its probability."""
        self.traces = False
        """Whether each line that the model writes comes with a `Trace`."""
        self.guards = Guards()
        self.may_leave = True
        """Whether the model may choose to have a character leave the scene."""

    @classmethod
    def create(
        cls,
        path: Path | str,
        situation: str,
        cast: Sequence[Casting],
        *,
        profile: str | None = None,
        model: str | None = None,
        seed: int | None = None,
        set_name: str | Set | None = None,
        time: str | None = None,
        script: Script | None = None,
        word_filter: bool = True,
        personas: Sequence[Persona] = (),
        models: Callable[[Profile], ModelSource] = Models,
    ) -> Self:
        """Make a scene and open it. Loads no model, builds no body, and never overwrites.

        The cast may carry `personas` that are in no catalog. With no `profile` or `model`, the default is
        used, and logged: `large` if it is on disk and fits in memory, or else `small`. With no `set_name` the
        stage is empty, or is as a script's headings say.
        """
        chosen = profile_for_new(profile, model, cast, personas)
        stage = None if set_name is None else find_set(set_name)
        create_scene(Path(path), situation, cast, chosen, seed, stage, time, script, word_filter, personas)
        return cls.open(path, model=model, models=models)

    @classmethod
    def open(
        cls,
        path: Path | str,
        *,
        profile: str | None = None,
        model: str | None = None,
        read_only: bool = False,
        models: Callable[[Profile], ModelSource] = Models,
    ) -> Self:
        """A scene has one writer at a time. A reader sees it as it was when opened."""
        with ExitStack() as on_failure:
            file = SceneFile.open(Path(path), read_only=read_only)
            on_failure.callback(file.close)
            record = Record(Store(file))
            record.store.unpack_meshes()
            chosen = choose_profile(record, profile, model)
            production = cls(record, Crew(chosen, models(chosen), trusted=model is not None))
            on_failure.pop_all()
        return production

    def close(self, keep_model: bool = False) -> None:
        """With `keep_model`, whoever was lent the model closes it."""
        self._crew.prefetch.close()
        if not keep_model:
            self._crew.models.close()
        self._store.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Reading ------------------------------------------------------------------------------------------------

    @property
    def scene(self) -> Scene:
        return self._record.scene

    @property
    def profile(self) -> Profile:
        return self._crew.profile

    @property
    def is_downloaded(self) -> bool:
        return self._crew.models.is_downloaded

    @property
    def needs_consent(self) -> bool:
        """Whether the file names a model that is neither ours nor here, and so needs `allow_download`."""
        return self._crew.needs_consent

    def allow_download(self) -> None:
        self._crew.trusted = True

    def withhold_download(self) -> None:
        """Until `allow_download`, even a model of ours `needs_consent` if it is not here."""
        self._crew.trusted = False

    def lend_model(self) -> ModelSource:
        """The scene's model, for work that should not load it twice. Refused while it `needs_consent`."""
        self._crew.require_consent()
        return self._crew.models

    def personas(self) -> tuple[Persona, ...]:
        """Those that a character can be given: the catalog's, and any that only this scene holds."""
        return on_offer(self._store, self.profile.speaker, self.scene.company)

    def persona(self, name: str) -> Persona:
        """What the name means for a character who carries it."""
        return find_persona(self.profile.speaker, name, self._store.personas(self.profile.speaker))

    def turns(self, last: int | None = None, before: int | None = None) -> list[Turn]:
        """Committed turns, oldest first: the `last` few of those numbered under `before`."""
        at = self._record.at
        turns = read_turns(self._store, at, min(before or at.state.turn, at.state.turn))
        return list(islice(turns, last))[::-1]

    def takes(self, turn: int | None = None, last: int | None = None) -> list[Take]:
        """Every attempt on every branch, oldest first."""
        return self._store.takes(turn, last)

    def take(self, number: int) -> Take:
        return self._store.take(number)

    def performance(self, take: Take, following: Take | None = None) -> Performance | None:
        """As it was baked, or up to where the `following` move takes over. None if it never compiled."""
        if not take.playable:
            return None
        return self._shown(take.id, following.id if following else None, self._endings(take))

    def performances(self, first: int = 1, last: int | None = None) -> Sequence[Performance]:
        """Of every accepted move of this branch, or of these turns, in order. Read while it is open.

        Each starts on the frame after the one before. What outlasts a move goes on in the next.
        """
        nodes = list(self._store.ancestry(self._record.at))
        endings = endings_among(nodes)
        moves = [(node.take, node.state.turn) for node in reversed(nodes) if node.take]
        following = [*(take for take, _ in moves[1:]), None]
        wanted = (n for n, (_, turn) in enumerate(moves) if first <= turn <= (last or turn))
        return LazySequence(lambda n: self._shown(moves[n][0], following[n], endings), list(wanted))

    def move_before(self, take: Take) -> Take | None:
        """The move whose end it starts from, or that ends at the cut before it."""
        earlier = self._store.node(take.place.after).state.last_move
        return None if earlier is None else self._store.take(earlier)

    def fades_out(self, take: Take) -> bool:
        """Whether it ends in a fade to black on this branch."""
        return (take.id, "fade_out") in self._endings(take)

    def transition(self, take: Take) -> Transition | None:
        """How it comes in, if it is the first move after a cut."""
        cut = self._store.node(take.place.after).state.cut
        return self._store.node(cut).floor["transition"] if cut else None

    def _endings(self, take: Take) -> Endings:
        return endings_of(self._store, self._record.at, take.id)

    def cast_at(self, take: Take) -> tuple[Character, ...]:
        """Those who were in the scene when it was made."""
        return self._store.cast(self._store.node(take.place.after))

    def shot(self, take: Take) -> str | None:
        """What `set_shot` chose."""
        return self._store.shot(take.id)

    def _shown(self, take: int, following: int | None, endings: Endings) -> Performance:
        performance, shot = self._store.performance(take), self._store.shot(take)
        if following and (performance.handoff or performance.speech):
            performance = performance.before(self._store.take(following).start_s)
        fades, cuts = (take, "fade_out") in endings, (take, "cut") in endings
        if shot or fades or cuts:
            return replace(performance, shot=shot, fades_out=fades, before_cut=cuts)
        return performance

    def breakdown(self) -> Breakdown | None:
        """How the script is read. Its `questions` are what `read_script` has yet to put to the model."""
        screenplay = screenplay_of(self._record)
        return screenplay.breakdown if screenplay else None

    def check_corrections(
        self,
        readings: Mapping[int, str] | None = None,
        cast: Mapping[str, str] | None = None,
        sets: Mapping[int, str] | None = None,
    ) -> None:
        """Raises `BadInput` if `correct` would refuse them."""
        corrected(require_screenplay(self._record), readings or {}, cast or {}, sets or {})

    def branches(self) -> list[Branch]:
        return self._record.branches()

    def preview(self, text: str, take: Take | None = None) -> tuple[Performance | None, Report]:
        """What `edit_program` would give, with nothing saved."""
        take = under_review(self._record, take)
        edit, performance = Moment.after(self._store, self._store.node(take.place.after)).edited(take, text)
        return performance, edit.report

    def has_deeds(self, direction: str) -> bool:
        """Whether a stage direction has someone do something, so that adding it may take a while."""
        return has_deeds(self.scene, direction)

    def draft(self, take: Take, kind: DraftKind) -> str | None:
        return self._store.draft(take.id, kind)

    # Jobs ---------------------------------------------------------------------------------------------------

    @property
    def _manner(self) -> Manner:
        return Manner(self.measure_shifts, self.traces, self.guards, self.may_leave)

    def _directing(self, cancel: Cancel) -> Directing:
        return Directing(self._record, self._crew, cancel, self._manner)

    def warm_up(self, model: bool = True, cancel: Cancel = None) -> Job[None]:
        """Build the bodies and load the model now, and not at the first move."""
        return self._crew.ready([each.look for each in self.scene.cast], cancel, model=model)

    def work_ahead(self) -> threading.Thread | None:
        """Have the model start on the move that follows if the take under review is accepted.

        Returns at once, saves nothing, and changes no result. It does nothing until the model is loaded.
        """
        if not self._crew.is_loaded:
            return None
        return self._crew.prefetch.begin(partial(work_ahead, self._record, self._crew, self._manner))

    def at_rest(self, cancel: Cancel = None) -> Job[Performance]:
        """Everyone idling where they now stand."""
        return self._directing(cancel).at_rest()

    def propose(self, who: str | None = None, cancel: Cancel = None) -> Job[Take]:
        """Make the next move. Takes that fail a check are kept as rejected, and others are tried."""
        return self._directing(cancel).propose(who)

    def reroll(self, body_only: bool = False, cancel: Cancel = None) -> Job[Take]:
        return self._directing(cancel).reroll(body_only)

    def write(
        self,
        line: str,
        actions: Actions = None,
        *,
        who: str | None = None,
        to: str | None = None,
        take: Take | None = None,
        cancel: Cancel = None,
    ) -> Job[Take]:
        """Change a take's line and actions, or with none under review, write the next move outright.

        With no actions, the model chooses them. A take that is in the scene is replaced there.
        """
        return self._directing(cancel).write(line, actions, who, to, take)

    def block(
        self,
        who: str,
        line: str,
        actions: Actions,
        to: str | None = None,
        moods: Mapping[str, float] | None = None,
        cancel: Cancel = None,
        *,
        unseen: Unseen | None = None,
        dual: bool = False,
    ) -> Job[Take]:
        """Write the next move outright, in these moods, for the planner alone. It loads no model.

        `unseen` is "off" for (O.S.) and "over" for (V.O.). A `dual` line is said at once with the last.
        """
        blank = Move(who, None, None, "", unseen=unseen, dual=dual)
        return self._directing(cancel).block(blank, line, actions, to, moods or {})

    def block_script(self, moods: Callable[[str], Mapping[str, float]], cancel: Cancel = None) -> Job[Take]:
        """As `block`, for the script's next move. `moods` is given its line."""
        return self._directing(cancel).block_script(moods)

    def edit_program(self, text: str, take: Take | None = None, cancel: Cancel = None) -> Job[Take]:
        """Kept even if it never compiles. If it does, a take that is in the scene is replaced there."""
        return self._directing(cancel).edit_program(text, take)

    def twin(self, take: Take | None = None, cancel: Cancel = None, *, keep_line: bool = False) -> Job[Take]:
        """The same move and seed at dose 0. It is kept, and the take under review stays so.

        With `keep_line`, it has the take's line and actions, and only the body is made again.
        """
        return self._directing(cancel).twin(take, keep_line)

    def revive(self, take: Take, cancel: Cancel = None) -> Job[Take]:
        """Put a take back under review, or into the scene in place of its character's move of that turn."""
        return self._directing(cancel).revive(take)

    def run(self, turns: int | None = None, cancel: Cancel = None) -> Job[None]:
        """Accept the first take that passes, and commit each turn. By default one, or the whole script."""
        return run_unattended(self._directing(cancel), turns)

    def read_script(self, cancel: Cancel = None) -> Job[None]:
        """Have the model read the script's directions. The first move does this too."""
        return self._directing(cancel).scripting.read()

    def settle_script(self) -> None:
        """In place of `read_script`: the directions stay as they are now read."""
        self._directing(None).scripting.settle()

    def correct(
        self,
        readings: Mapping[int, str] | None = None,
        cast: Mapping[str, str] | None = None,
        sets: Mapping[int, str] | None = None,
        cancel: Cancel = None,
    ) -> Job[Rewritten]:
        """Correct the breakdown, by a direction's number, a name or a scene's number, as `update` would."""
        return self._directing(cancel).scripting.correct(readings or {}, cast or {}, sets or {})

    def update(self, script: Script, scenes: str | None = None, cancel: Cancel = None) -> Job[Rewritten]:
        """Follow a revised script. Unchanged moves keep their takes, and changed ones are made again."""
        return self._directing(cancel).scripting.update(script, scenes)

    def insert(
        self,
        before: Take,
        who: str,
        line: str,
        actions: Actions = None,
        *,
        to: str | None = None,
        cancel: Cancel = None,
    ) -> Job[Take]:
        """Later moves keep their lines, are staged again, and are `flagged` if they now fail."""
        return self._directing(cancel).insert(before, who, line, actions, to)

    def delete(self, take: Take, cancel: Cancel = None) -> Job[None]:
        """Take a move out of the scene, and stage the later ones again."""
        return self._directing(cancel).delete(take)

    def stage_direction(self, text: str, cancel: Cancel = None) -> Job[Directed]:
        """Add a stage direction, which those present hear. Whoever it names acts it out, with no model."""
        return self._directing(cancel).direct(text)

    def add_character(self, casting: Casting, cancel: Cancel = None) -> Job[Character]:
        return self._directing(cancel).add_character(casting)

    def recast(self, who: str, look: str | Path | Look, cancel: Cancel = None) -> Job[Character]:
        """Another look from here on. Earlier moves keep the old one."""
        return self._directing(cancel).recast(who, find_look(look))

    def floor_plan(self, cancel: Cancel = None) -> Job[FloorPlan]:
        """The set and everyone's place as they now are, to change and hand to `rearrange`."""
        return self._directing(cancel).floor_plan()

    def rearrange(self, plan: FloorPlan, cancel: Cancel = None) -> Job[None]:
        """From here on. Once the scene has begun, those who were placed walk there."""
        return self._directing(cancel).rearrange(plan)

    def cut_to(
        self,
        set_name: str | Set | None = None,
        time: str | None = None,
        transition: Transition = "cut",
        cast: Sequence[str] | None = None,
        cancel: Cancel = None,
    ) -> Job[Cut]:
        """Start afresh in another set, or in this one at another time, with this cast or the present one.

        What people hold or have pocketed goes with them. A take under review is left behind.
        """
        return self._directing(cancel).cut(set_name, time, transition, cast)

    def restyled(self, style: str, cancel: Cancel = None) -> Job[list[tuple[Take, Performance]]]:
        """Every accepted move of this branch, acted again with everyone in a style. Nothing is saved."""
        return restyled(self._store, self._record.at, style, cancel)

    # Quick changes ------------------------------------------------------------------------------------------

    def accept(self, force: bool = False) -> Take:
        """A take that fails a check needs `force`."""
        return self._record.accept(force)

    def commit(self) -> Turn:
        self._record.commit()
        return self.turns(last=1)[0]

    def undo(self) -> str:
        """Take back the last step, and say what it was."""
        return self._record.undo()

    def redo(self) -> str:
        return self._record.redo()

    def listen(self, who: str | None = None) -> None:
        """The character makes no move in this turn."""
        self._record.append(Node("listens", who=next_to_move(self._record, who)))

    def direct(self, text: str) -> Directed:
        """`stage_direction`, run to its end. It is quick unless the direction moves someone."""
        return finish(self.stage_direction(text))

    def cut(
        self,
        set_name: str | Set | None = None,
        time: str | None = None,
        transition: Transition = "cut",
        cast: Sequence[str] | None = None,
    ) -> Cut:
        """`cut_to`, run to its end. It is quick once the cast's bodies are built."""
        return finish(self.cut_to(set_name, time, transition, cast))

    def fade_out(self) -> None:
        """End the last move in a fade to black."""
        if (last := self._record.at.state.last_move) is None:
            raise BadInput("There is no move to fade out yet.")
        if not self.fades_out(self.take(last)):
            self._record.append(Node("fade_out"))

    def note(self, who: str, text: str) -> None:
        """Tell one character, and nobody else, what to do in their next move: "confess".

        It replaces a note that still waits, and an empty one takes that back. It calls back someone who left.
        """
        character = self.scene.in_cast(who)
        text = limited(text, "A note", MAX_LINE, may_be_empty=character.id in self.scene.notes)
        self._record.append(Node("note", who=character.id, text=text))

    def branch_from(self, turn: int, name: str | None = None) -> Branch:
        """Go to a new branch on which `turn` is the next to be made."""
        return self._record.branch_from(turn, name)

    def switch(self, name: str) -> None:
        self._record.switch(name)

    def steer(
        self,
        who: str,
        persona: str | None,
        dose: float | None = None,
        second: str | None = None,
        second_dose: float | None = None,
    ) -> Character:
        """Give a character none, one or two of `personas`, or any neurons. No dose means the usual one."""
        model, asked = self.profile.speaker, Steering(persona, dose, second, second_dose)
        offered = self.personas() if asked.carried else ()
        if (steering := asked.checked(model, offered)).persona:
            require_own_model(self._record, self.profile)
        with self._record.change():
            self._store.put_character(character := replace(self.scene.character(who), **steering._asdict()))
            keep_personas(self._store, model, [steering], offered)
        return character

    def update_persona(self, persona: Persona) -> None:
        """Whoever carries a persona of this name carries this one from now on."""
        model = self.profile.speaker
        if any(each.name == persona.name for each in self._store.personas(model)):
            with self._record.change():
                keep_personas(self._store, model, [Steering(persona.name)], [persona])

    def set_dose(self, who: str, dose: float, second: bool = False) -> Character:
        dose = check_dose(dose)
        return self._alter(
            who, lambda was: replace(was, second_dose=dose) if second else replace(was, dose=dose)
        )

    def rename(self, who: str, name: str) -> Character:
        """Everywhere, earlier turns included; lines stay as they were said."""

        def renamed(was: Character) -> Character:
            free = free_name(name, (n for each, n in self.scene.names.items() if each != was.id))
            former = (each for each in (*was.former_names, was.name) if each != free)
            return replace(was, name=free, former_names=tuple(former))

        return self._alter(who, renamed)

    def describe(self, who: str, about: str) -> Character:
        return self._alter(who, lambda was: described(was, about))

    def set_secret(self, who: str, secret: str) -> Character:
        """What they want or hide. It is read only for their own moves. An empty one takes it away."""
        return self._alter(who, lambda was: with_secret(was, secret))

    def set_energy(self, who: str, energy: float) -> Character:
        """How much they move of their own accord in later takes, from 0, nearly still, to 1, broad."""
        return self._alter(who, lambda was: replace(was, energy=energy_of(energy)))

    def _alter(self, who: str, change: Callable[[Character], Character]) -> Character:
        with self._record.change():
            self._store.put_character(character := change(self.scene.character(who)))
        return character

    def set_word_filter(self, on: bool) -> None:
        with self._record.change():
            self._store.put_settings(word_filter=on)

    def set_shot(self, take: Take, shot: str | None) -> None:
        """Film a move in one of `SHOTS`. None leaves it to the camera again."""
        name = shot and key(shot)
        if name and name not in SHOTS:
            raise BadInput(unknown("shot", name, SHOTS))
        with self._record.change():
            self._store.put_shot(take.id, name)

    def voices(self) -> dict[str, str]:
        """Those that the director has chosen, by id."""
        return self._store.voices()

    def set_voice(self, who: str, voice: str | None) -> None:
        """For films. None leaves it to their look again. No take changes."""
        with self._record.change():
            self._store.put_settings(voices={**self.voices(), self.scene.character(who).id: voice})

    def save_draft(self, take: Take, kind: DraftKind, text: str | None) -> None:
        """Keep what was typed and not yet applied. None, or applying the edit, clears it."""
        self._store.put_draft(take.id, kind, text)
