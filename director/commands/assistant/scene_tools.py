"""The tools that direct a scene."""

from collections.abc import Callable
from dataclasses import replace

from core.base.errors import BadInput
from core.body.lookbook import find_look
from core.production import Production
from core.program.syntax.parse import program_to_text
from core.scene.breakdown.break_down import people_in
from core.scene.record.cast import (
    Casting,
    described,
    energy_of,
    free_name,
    personas_named,
    with_script_cast,
    with_secret,
)
from core.scene.record.doses import parse_steering
from core.scene.record.events import Job
from core.scene.record.take import Take
from core.scene.script import read_script_file
from core.world.world import USUAL_ENERGY
from director.commands.assistant.workspace import Json, Workspace, attend
from director.commands.common.breakdown_views import breakdown_json, pairs
from director.commands.common.directing import briefing, transition_named, with_words
from director.commands.common.views import character_json, directed_json, scene_json, standing_json
from director.commands.shots import choose_shot, shots_json


def _numbered(production: Production, take: int | None) -> Take | None:
    return None if take is None else production.take(take)


def _standing(production: Production) -> Json:
    scene = production.scene
    return {**standing_json(scene), "cast": [character_json(each, scene) for each in scene.cast]}


class SceneTools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def _make(self, scene: str, job: Callable[[Production], Job[Take]]) -> Json:
        with self._workspace.directing(scene) as production:
            take = attend(job(production))
            text = program_to_text(take.program) if take.program else take.text
            shown = {**take.to_json(production.scene.names), "program_text": text}
            return {"take": shown, **standing_json(production.scene)}

    def _change(self, scene: str, change: Callable[[Production], object]) -> Json:
        with self._workspace.directing(scene) as production:
            said = change(production)
            return {**_standing(production), **({"step": said} if isinstance(said, str) else {})}

    def new(
        self,
        scene: str,
        situation: str = "",
        cast: list[str] | None = None,
        script: str | None = None,
        seed: int | None = None,
        word_filter: bool = True,
        set: str | None = None,
        about: list[str] | None = None,
        secret: list[str] | None = None,
        energy: list[str] | None = None,
        time: str | None = None,
        scenes: str | None = None,
    ) -> Json:
        """Make a scene file, such as cafe.scene. Never overwrites.

        Each of `cast` is NAME[=LOOK][:PERSONA[@DOSE]]. `script` names a .fountain or .fdx file or a play
        as text
        (`NAME: line`), which then gives the cast and the lines; `warnings` names its ambiguous rows.
        `set` is a name from `sets`, or a .toml file. Each of `about` and `secret` is NAME=TEXT: a line about
        a character that everyone knows, and what they want or hide, which only they know.
        Each of `energy` is NAME=NUMBER: how much they move, from 0 (nearly still) to 1 (broad).
        `time` lights the set by day or by night. `scenes`, such as 3-5, takes only those of the script.
        """
        workspace = self._workspace
        written = read_script_file(workspace.path(script)).only(scenes) if script else None
        castings = with_script_cast([Casting.parse(each) for each in cast or ()], people_in(written))
        profile = workspace.profile(personas_named(castings))
        with Production.create(
            workspace.path(scene),
            situation,
            with_words(castings, about, secret, energy),
            profile=profile.name,
            model=profile.speaker,
            seed=seed,
            set_name=workspace.set(set) if set else None,
            time=time,
            script=written,
            word_filter=word_filter,
        ) as production:
            warnings = {"warnings": list(written.warnings)} if written and written.warnings else {}
            return {**scene_json(production), **warnings}

    def breakdown(
        self,
        scene: str,
        read: list[str] | None = None,
        cast: list[str] | None = None,
        set: list[str] | None = None,
    ) -> Json:
        """How a scripted scene's people, scenes and directions are read. `run` has the model read the rest.

        The others are corrections, which are kept. Each of `read` is N=TEXT, as "12=Nora shoves Dennis";
        each of `cast` is NAME=TEXT, as "Nora=a woman of 55"; each of `set` is N=NAME, as "2=porch, night".
        """
        corrections = pairs(read, "read", int), pairs(cast, "cast", str), pairs(set, "set", int)
        with (self._workspace.directing if any(corrections) else self._workspace.reading)(
            scene
        ) as production:
            if any(corrections):
                attend(production.correct(*corrections))
            if (found := production.breakdown()) is None:
                raise BadInput("This scene has no script to break down.")
            return breakdown_json(found)

    def update(self, scene: str, script: str, scenes: str | None = None) -> Json:
        """Bring a scene up to its revised script. Unchanged moves keep their takes."""
        written = read_script_file(self._workspace.path(script))
        with self._workspace.directing(scene) as production:
            done = attend(production.update(written, scenes))
            return {**_standing(production), "updated": vars(done)}

    def show(self, scene: str, takes: bool = False, last_turns: int | None = None) -> Json:
        """A scene's record, its branches and what is to be done next; with `takes`, every attempt."""
        with self._workspace.reading(scene) as production:
            last = None if last_turns is None else min(max(last_turns, 0), production.scene.committed)
            return scene_json(production, takes=takes, last=last)

    def run(
        self,
        scene: str,
        turns: int | None = None,
        direction: str | None = None,
        note: list[str] | None = None,
    ) -> Json:
        """Direct unattended: by default one turn, or the rest of the script. Returns the new turns.

        First it gives `direction`, as `direct` does, and each private `note`, which is NAME=TEXT.
        """
        with self._workspace.directing(scene) as production:
            before = production.scene.committed
            directed = attend(briefing(production, [] if direction is None else [direction], note))
            attend(production.run(turns))
            shown = scene_json(production, last=production.scene.committed - before)
            return {**shown, "unsupported": list(directed[0].unsupported)} if directed else shown

    def propose(self, scene: str, who: str | None = None) -> Json:
        """Have the model make the next character's move, or `who`'s. The take goes under review."""
        return self._make(scene, lambda production: production.propose(who))

    def reroll(self, scene: str, body_only: bool = False) -> Json:
        """Another take of the move under review; with `body_only`, of the same line and actions."""
        return self._make(scene, lambda production: production.reroll(body_only))

    def write_move(
        self,
        scene: str,
        line: str,
        actions: str | None = None,
        who: str | None = None,
        to: str | None = None,
        take: int | None = None,
    ) -> Json:
        """Write the next move, or rewrite the one under review, or by `take`, one already in the scene.

        `actions` is plain English, such as "waves, then sits"; with none, the model chooses.
        """
        return self._make(scene, lambda p: p.write(line, actions, who=who, to=to, take=_numbered(p, take)))

    def edit_program(self, scene: str, program: str, take: int | None = None) -> Json:
        """Give the take under review, or `take`, this motion program (text or JSON), and score it."""
        return self._make(scene, lambda p: p.edit_program(program, _numbered(p, take)))

    def twin(self, scene: str, take: int | None = None, keep_line: bool = False) -> Json:
        """The same move and seed at dose 0, to see what the persona changed.

        With `keep_line` it has the same line and actions, so only the body differs. `export_pair` shows both.
        """
        return self._make(scene, lambda p: p.twin(_numbered(p, take), keep_line=keep_line))

    def revive(self, scene: str, take: int) -> Json:
        """Put a take back under review, or into the scene in place of its character's move of that turn."""
        return self._make(scene, lambda p: p.revive(p.take(take)))

    def insert_move(
        self, scene: str, before_take: int, who: str, line: str, actions: str | None = None
    ) -> Json:
        """Insert a move before one in the scene. Later moves keep their lines and are staged again."""
        return self._make(scene, lambda p: p.insert(p.take(before_take), who, line, actions))

    def delete_move(self, scene: str, take: int) -> Json:
        """Take a move out of the scene. Later moves keep their lines and are staged again."""
        return self._change(scene, lambda p: attend(p.delete(p.take(take))))

    def accept(self, scene: str, force: bool = False) -> Json:
        """Accept the take under review. One that fails a check needs `force`."""
        return self._change(scene, lambda production: production.accept(force))

    def commit(self, scene: str) -> Json:
        """Commit the turn, once everyone has moved or listened."""
        return self._change(scene, Production.commit)

    def undo(self, scene: str) -> Json:
        """Take back the last step."""
        return self._change(scene, Production.undo)

    def redo(self, scene: str) -> Json:
        """Make the step that was last undone again."""
        return self._change(scene, Production.redo)

    def listen(self, scene: str, who: str | None = None) -> Json:
        """Let a character only listen in this turn."""
        return self._change(scene, lambda production: production.listen(who))

    def direct(self, scene: str, direction: str) -> Json:
        """Add a stage direction, such as "The lights go out." or "Sam comes back and sits down."

        Whoever it names acts it out, in `moves`. `unsupported` says what they could not do.
        """
        with self._workspace.directing(scene) as production:
            directed = attend(production.stage_direction(direction))
            return {**_standing(production), **directed_json(directed, production.scene.names)}

    def cut(
        self,
        scene: str,
        set: str | None = None,
        time: str | None = None,
        transition: str = "cut",
        cast: list[str] | None = None,
    ) -> Json:
        """Cut to another `set`, or to this one at another `time`, day or night. People keep what they carry.

        `transition` is cut, dissolve or fade. `cast` names who is there; by default, the same people.
        """
        place = self._workspace.set(set) if set and set.lower().endswith(".toml") else set
        how = transition_named(transition)
        return self._change(scene, lambda production: attend(production.cut_to(place, time, how, cast)))

    def fade_out(self, scene: str) -> Json:
        """End the last accepted move in a fade to black."""
        return self._change(scene, Production.fade_out)

    def note(self, scene: str, who: str, note: str) -> Json:
        """Give one character a private note for their next move, such as "confess". Rerolls follow it too.

        It calls back someone who has left. An empty note takes back one that still waits.
        """
        return self._change(scene, lambda production: production.note(who, note))

    def branch(self, scene: str, from_turn: int | None = None, name: str | None = None) -> Json:
        """With `from_turn`, go back to that turn on a new branch. With only `name`, switch to that branch."""
        if from_turn is not None:
            return self._change(scene, lambda production: production.branch_from(from_turn, name))
        if name is None:
            raise BadInput("Give `from_turn` for a new branch, or the `name` of one to switch to.")
        return self._change(scene, lambda production: production.switch(name))

    def add_character(
        self, scene: str, character: str, about: str = "", secret: str = "", energy: float = USUAL_ENERGY
    ) -> Json:
        """Add NAME[=LOOK][:PERSONA[@DOSE]] to the cast, from here on."""
        casting = replace(Casting.parse(character), about=about, secret=secret, energy=energy)
        return self._change(scene, lambda production: attend(production.add_character(casting)))

    def change_character(
        self,
        scene: str,
        who: str,
        persona: str | None = None,
        look: str | None = None,
        about: str | None = None,
        name: str | None = None,
        style: str | None = None,
        secret: str | None = None,
        energy: float | None = None,
    ) -> Json:
        """Change any of `persona`, `look`, `style`, `energy`, `secret`, the line `about` them, and `name`.

        A `persona` is PERSONA[@DOSE], two of those joined by +, or "none". An `energy` is from 0 to 1.
        """

        def change(production: Production) -> None:
            # Whatever could be refused later is tried first, so that a refusal changes nothing.
            was = production.scene.character(who)
            recast = find_look(was.look if look is None else look, style)
            if about is not None:
                described(was, about)
            if secret is not None:
                with_secret(was, secret)
            if energy is not None:
                energy_of(energy)
            if name is not None:
                free_name(name, (other for each, other in production.scene.names.items() if each != was.id))
            if persona is not None:
                production.steer(who, *parse_steering(persona))
            if recast != was.look:
                attend(production.recast(who, recast))
            if about is not None:
                production.describe(who, about)
            if secret is not None:
                production.set_secret(who, secret)
            if energy is not None:
                production.set_energy(who, energy)
            if name is not None:
                production.rename(who, name)

        return self._change(scene, change)

    def shots(self, scene: str) -> Json:
        """The shots that cover each accepted move. `first` and `end` are frames of that move."""
        with self._workspace.reading(scene) as production:
            return {"moves": shots_json(production)}

    def set_shot(self, scene: str, take: int, kind: str) -> Json:
        """Film a take as wide, two_shot, over_shoulder, medium, close_up, reaction or insert; or auto."""
        with self._workspace.directing(scene) as production:
            return choose_shot(production, take, kind)

    def set_word_filter(self, scene: str, on: bool) -> Json:
        """Turn the filter on the model's lines on or off."""
        return self._change(scene, lambda production: production.set_word_filter(on))
