"""The tools for programs, pictures, exports and lists."""

from contextlib import ExitStack
from dataclasses import asdict

from mcp.server.mcpserver import Image

from core.base.errors import BadInput, Missing
from core.base.progress import quietly
from core.body.lookbook import DEFAULT_LOOK, find_look
from core.body.styles import STYLES
from core.checks.report import Report
from core.program.problems import BadProgram
from core.program.syntax.parse import read_program
from core.scene.pipeline import standalone
from core.scene.record.doses import parse_steering
from core.world.performance import Performance
from core.world.time_of_day import at_time
from director.commands.assistant.jobs import current_cancel
from director.commands.assistant.workspace import Json, Workspace, attend, report_event
from director.commands.catalog import looks_json
from director.commands.common.comparing import check_pair_target, halves_of
from director.commands.common.exporting import (
    check_target,
    choose_voices,
    files_read,
    footage_of,
    lone_footage,
    protect_beside,
    voices_json,
    voices_of,
    with_voices,
)
from director.commands.common.views import animation_json
from grammars.vocabulary import BODY_WORDS, MOODS, PLAIN_BODY_WORDS, STYLE, VERBS
from render.film.footage import Filming, Footage, parse_size
from render.voices.shelf import known_models, why_silent
from render.voices.voice import short_name

EXAMPLE = """happy at 0.6: walk_to; gesture
walk_to ahead=1.5 left=0.5
gesture name=wave side=R
express keys=smile:0.8 @0 60"""


class ProgramTools:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def _pictured(self, result: Json, performance: Performance | None) -> list[Json | Image | str]:
        try:
            return [result, self._workspace.sheet(lone_footage(performance))] if performance else [result]
        except Missing as no_pictures:
            return [result, str(no_pictures)]

    def check(
        self,
        program: str,
        look: str = DEFAULT_LOOK,
        blender: bool = False,
        sheet: bool = False,
        style: str | None = None,
    ) -> list[Json | Image | str]:
        """Validate, compile and check a motion program, as text or JSON; with `sheet`, picture it too."""
        try:
            read = read_program(program)
        except BadProgram as bad:
            return [Report(errors=bad.problems).to_json()]
        evaluate = self._workspace.studio.blender_posed if blender else None
        performance, report = attend(standalone.perform_program(read, find_look(look, style), evaluate))
        return self._pictured(report.to_json(), performance if sheet else None)

    def animate(
        self,
        sentence: str,
        line: str = "",
        persona: str = "",
        look: str = DEFAULT_LOOK,
        planner: bool = False,
        sheet: bool = False,
        style: str | None = None,
    ) -> list[Json | Image | str]:
        """Turn a sentence such as "walks 2 m, then waves" into a program. `planner` loads no model."""
        workspace, steering = self._workspace, parse_steering(persona)
        profile = None if planner else workspace.animating_profile(steering.names)
        job = standalone.animate(
            sentence, find_look(look, style), profile, line=line, steering=steering, models=workspace.models
        )
        with workspace.writing:
            take, performance = attend(job)
        return self._pictured(animation_json(take), performance if sheet else None)

    def contact_sheet(self, source: str, take: int | None = None) -> Image:
        """A picture of a scene file's moves, or of one `take` of it, or of a program file."""
        if take is None:
            with ExitStack() as held:
                return self._workspace.sheet(attend(footage_of(self._workspace.path(source), held)))
        with self._workspace.reading(source) as production:
            performance = production.performance(production.take(take))
        if performance is None:
            raise BadInput(f"Take {take} never compiled, so there is nothing to see.")
        return self._workspace.sheet(Footage([performance], production.scene.names))

    def export(
        self,
        source: str,
        output: str,
        look: str | None = None,
        style: str | None = None,
        set: str | None = None,
        turns: str | None = None,
        size: str | None = None,
        renderer: str = "opengl",
        at: float | None = None,
        voices: list[str] | None = None,
        silent: bool = False,
        force: bool = False,
        time: str | None = None,
        effects: bool = True,
        per_character: bool = False,
        root_motion: bool = True,
    ) -> Json:
        """Write a scene, a program or a motion file in the format that the suffix of `output` names.

        It is .mp4, .gif, .png, .pdf, .srt, .fountain, .glb, .gltf, .blend, .fbx or .bvh.
        A .pdf is a storyboard.
        `turns` is a range such as "2-5", and `size` "1280x720". A scene's .png is a storyboard, or with `at`
        a still of that second. The `renderer` "cycles" is Blender's, and slow. `voices` are as the `voices`
        tool takes them, for this file only. `look`, `set` and `time` (day or night) are for a program.
        An .mp4 has voices and sound `effects`, unless it is `silent`. For a game engine, `per_character`
        writes a 3D file for each character beside `output`, with a clip for each move, and a JSON cue sheet.
        Without `root_motion` those clips play in place.

        A file that director did not write, or that has changed since, is replaced only with `force`. It may
        be someone's only copy, so ask them first.
        """
        workspace = self._workspace
        filming = Filming(parse_size(size), renderer.lower(), at, silent, effects, per_character, root_motion)
        inputs = files_read(workspace.path(source))
        stage = at_time(workspace.set(set or "empty", inputs.append), time) if set or time else None
        check_target(target := workspace.path(output), filming, force, inputs)
        with ExitStack() as held:
            footage = attend(footage_of(workspace.path(source), held, look, style, stage, turns))
            protect_beside(footage, target, filming, inputs)
            footage, warnings = with_voices(footage, voices or ()), list(footage.warnings)
            made = workspace.studio.export_footage(
                footage, target, filming, report_event, current_cancel(), warn=warnings.append, force=force
            )
        files = [str(each.relative_to(workspace.folder)) for each in made.files]
        return {"files": files, "seconds": round(made.seconds, 3), "warnings": warnings}

    def export_pair(
        self,
        scene: str,
        left: int,
        right: int,
        output: str,
        size: str | None = None,
        at: float | None = None,
        force: bool = False,
    ) -> Json:
        """Write two takes, such as one and its `twin`, side by side, each labelled with its persona and dose.

        `output` is a silent .mp4 or .gif, or a .png of the second `at`. `force` is as for `export`.
        """
        workspace, filming, warnings = self._workspace, Filming(parse_size(size), at_s=at), list[str]()
        check_pair_target(target := workspace.path(output), filming, force, workspace.path(scene))
        with workspace.reading(scene) as production:
            halves = halves_of(production, production.take(left), production.take(right))
        made = workspace.studio.export_pair(
            halves, target, filming, report_event, current_cancel(), warnings.append, force=force
        )
        files = [str(target.relative_to(workspace.folder))]
        return {"files": files, "seconds": round(made.seconds, 3), "warnings": warnings}

    def voices(self, scene: str, choose: list[str] | None = None) -> Json:
        """Who has which voice in a film. `choose` takes NAME=MODEL[±SEMITONES][@PACE] or NAME=auto, for good.

        Only the person at the machine downloads voices.
        """
        with self._workspace.directing(scene) if choose else self._workspace.reading(scene) as production:
            choose_voices(production, choose or ())
            silence = why_silent(each.model for each in voices_of(production).values())
            models = list(map(short_name, known_models()))
            return {"cast": voices_json(production), "models": models, "silent_because": silence}

    def looks(self) -> Json:
        """The looks that a character can have, and the styles that any of them can be drawn in."""
        return {"looks": looks_json(quietly), "styles": {name: each.about for name, each in STYLES.items()}}

    def language(self) -> Json:
        """The motion language: an example, and every verb, argument, mood, style value and body word."""
        verbs = {
            name: {
                "about": verb.about,
                "args": {key: {k: v for k, v in asdict(arg).items() if v} for key, arg in verb.args.items()},
            }
            for name, verb in VERBS.items()
        }
        return {
            "form": "A plan, then a beat a line: verb, arguments, @frame or +b0 (after that beat), frames. "
            "Metres and degrees; the character starts at the origin facing -Y, with its left at +X and Z up.",
            "example": EXAMPLE,
            "moods": MOODS,
            "verbs": verbs,
            "style": {name: asdict(span) for name, span in STYLE.items()},
            "body_words": {**BODY_WORDS, **PLAIN_BODY_WORDS},
        }
