"""The tools for programs, pictures, exports and lists."""

from dataclasses import asdict

from mcp.server.mcpserver import Context, Image

from core.body.lookbook import DEFAULT_LOOK, find_look
from core.body.styles import STYLES
from core.checks.report import Report
from core.errors import BadInput, Missing
from core.motion.performance import Performance
from core.program.problems import BadProgram
from core.program.reading import read_program
from core.progress import quietly
from core.scene import lone
from core.scene.steering import parse_steering
from director.commands.assistant.workspace import Json, Workspace, attend
from director.commands.catalog import looks_json
from director.commands.exporting import Footage, check_target, footage_of, lone_footage
from director.commands.views import animation_json
from grammars.vocabulary import BODY_WORDS, MOODS, PLAIN_BODY_WORDS, STYLE, VERBS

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
        context: Context,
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
        performance, report = attend(lone.perform_program(read, find_look(look, style), evaluate), context)
        return self._pictured(report.to_json(), performance if sheet else None)

    def animate(
        self,
        sentence: str,
        context: Context,
        line: str = "",
        persona: str = "",
        look: str = DEFAULT_LOOK,
        planner: bool = False,
        sheet: bool = False,
        style: str | None = None,
    ) -> list[Json | Image | str]:
        """Turn a sentence such as "walks 2 m, then waves" into a program. `planner` loads no model."""
        workspace, steering = self._workspace, parse_steering(persona)
        profile = None if planner else workspace.profile
        job = lone.animate(
            sentence, find_look(look, style), profile, line=line, steering=steering, models=workspace.models
        )
        with workspace.writing:
            take, performance = attend(job, context)
        return self._pictured(animation_json(take), performance if sheet else None)

    def contact_sheet(self, source: str, context: Context, take: int | None = None) -> Image:
        """A picture of a scene file's moves, or of one `take` of it, or of a program file."""
        if take is None:
            return self._workspace.sheet(attend(footage_of(self._workspace.path(source), None), context))
        with self._workspace.reading(source) as production:
            performance = production.performance(production.take(take))
        if performance is None:
            raise BadInput(f"Take {take} never compiled, so there is nothing to see.")
        return self._workspace.sheet(Footage([performance], production.scene.names))

    def export(
        self, source: str, output: str, context: Context, look: str | None = None, style: str | None = None
    ) -> Json:
        """Write a scene file or a program file as .glb, .blend, .fbx, .bvh or .png."""
        workspace = self._workspace
        check_target(target := workspace.path(output))
        footage = attend(footage_of(workspace.path(source), look, style), context)
        files = workspace.studio.export(footage.performances, footage.names, target)
        return {
            "files": [str(each.relative_to(workspace.folder)) for each in files],
            "warnings": footage.warnings,
        }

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
