"""Checking programs, animating a sentence, and exporting."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.base.errors import BadInput
from director.commands.common.options import Debug, Force, Json, Look, Model, Profile, Seed, Set, Style, Time
from director.commands.common.terminal import Meter, print_json, say, tell, watch

if TYPE_CHECKING:
    from core.checks.report import Report
    from core.program.schema import Program
    from render.film.footage import Exported, Filming, Footage

CHECK_FAILED = 1
PROGRAM_SUFFIXES = (".json", ".txt")
_FORMATS = ".mp4, .gif, .png, .pdf, .srt, .fountain, .glb, .gltf, .blend, .fbx or .bvh"

Size = Annotated[str | None, Option(metavar="WxH", help="Of a picture, such as 1280x720 or 720p.")]
Renderer = Annotated[str, Option(metavar="NAME", help="opengl, or cycles for a still or a film by Blender.")]
Voices = Annotated[
    list[str] | None,
    Option("--voice", metavar="[NAME=]VOICE", help="Such as Sam=john-2, for this file only."),
]
Silent = Annotated[bool, Option("--silent", help="Subtitles, and no sound at all.")]
NoEffects = Annotated[bool, Option("--no-effects", help="Voices, with no sound effects or room tone.")]


def _status(report: "Report") -> int:
    return BadInput.exit_status if report.errors else 0 if report.ok else CHECK_FAILED


def check(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE...", help="Programs, as JSON or text, or motion files.", readable=False),
    ],
    look: Look = None,
    style: Style = None,
    set_name: Set = "empty",
    blender: Annotated[bool, Option("--blender", help="Score the clip as Blender evaluates it.")] = False,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Validate, compile and check programs."""
    from core.scene.pipeline.standalone import perform_file
    from core.world.set_files import set_or_file
    from director.commands.common.looks import look_given
    from director.commands.common.views import report_text

    stage = set_or_file(set_name)
    body, reports = look_given(look, style), []
    with ExitStack() as stack:
        evaluate = None
        if blender:
            from render import Studio

            evaluate = stack.enter_context(Studio()).blender_posed
        for file in files:
            reports.append(report := watch(perform_file(file, body, evaluate, stage=stage))[1])
            if report.errors:
                tell(report_text(str(file), report))
            elif not as_json:
                say(report_text(str(file), report))
    if as_json:
        shown = [{"file": str(file), **report.to_json()} for file, report in zip(files, reports, strict=True)]
        print_json(shown if len(shown) > 1 else shown[0])
    return max(map(_status, reports))


def animate(
    sentence: Annotated[str, Argument(metavar="SENTENCE", help='Such as "walks 2 m, then waves".')],
    line: Annotated[str, Option(metavar="TEXT", help="What is said meanwhile.")] = "",
    persona: Annotated[
        str, Option(metavar="P[@DOSE]", help="A persona or a neuron, to shape the mood.")
    ] = "",
    look: Look = None,
    style: Style = None,
    planner: Annotated[bool, Option("--planner", help="Rules alone: load no model.")] = False,
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="FILE",
            help=f"{_FORMATS}; .json or .txt for the program.",
            readable=False,
        ),
    ] = None,
    force: Force = False,
    size: Size = None,
    renderer: Renderer = "opengl",
    voices: Voices = None,
    silent: Silent = False,
    no_effects: NoEffects = False,
    seed: Seed = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Turn one sentence into a program, and check it."""
    from core.base.outputs import check_replaceable, protect_inputs
    from core.models.default_model import choose_for_animating
    from core.program.syntax.parse import program_to_text
    from core.scene.pipeline import standalone
    from core.scene.record.doses import parse_steering
    from core.scene.record.scene import Turn
    from core.world.world import LONE
    from director.commands.common.choosing import announced
    from director.commands.common.exporting import (
        check_target,
        files_read,
        lone_footage,
        parse_voices,
        with_voices,
    )
    from director.commands.common.looks import look_given
    from director.commands.common.views import animation_json, report_text
    from render.export.target import check_target as check_place
    from render.film.footage import Filming, parse_size

    asked, body = parse_steering(persona), look_given(look, style)
    choice = choose_for_animating(profile, model, asked.names)
    steering = asked.checked(choice.profile.speaker)
    filming = Filming(parse_size(size), renderer.lower(), silent=silent, effects=not no_effects)
    parse_voices(voices or (), {LONE: body.name.title()})
    inputs = [*files_read(look=look), *(Path(model).expanduser().glob("*") if model else ())]
    if output and output.suffix.lower() in PROGRAM_SUFFIXES:
        check_place(output, PROGRAM_SUFFIXES)
        protect_inputs([output], inputs)
        check_replaceable([output], force)
    elif output:
        check_target(output, filming, force, inputs)
    if planner and (name := steering.persona):
        tell(f"warning: a persona reaches the body only through the model, so --planner ignores {name}")
    job = standalone.animate(
        sentence, body, None if planner else announced(choice), line=line, steering=steering, seed=seed or 0
    )
    take, performance = watch(job)
    assert take.program is not None
    files = []
    if output and output.suffix.lower() in PROGRAM_SUFFIXES:
        files = [_save_program(take.program, output, force)]
    elif output and performance:
        footage = replace(lone_footage(performance), turns=[Turn(1, (take,))])
        files = list(map(str, _export(with_voices(footage, voices or ()), output, filming, force)[0].files))
    if as_json:
        print_json({**animation_json(take), "files": files})
    else:
        # Only the program goes to stdout, so that it can be saved or piped.
        say(program_to_text(take.program).rstrip())
        if take.sentence.steps:
            tell(report_text(f"{take.sentence.english} (by {take.program_by})", take.report))
        for file in files:
            tell(f"Wrote {file}")
    for each in take.sentence.unsupported:
        tell(f"NOT DONE: {each}")
    if not take.sentence.steps:
        tell('Nothing in the sentence could be done, so the figure only stands. Try "walks 2 m, then waves".')
        return CHECK_FAILED
    return _status(take.report)


def export(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="A scene, a program or a motion file.", readable=False)
    ],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help=f"{_FORMATS}.", readable=False)],
    force: Force = False,
    turns: Annotated[str | None, Option(metavar="FIRST-LAST", help="Only these: 3, 2-5, 2- or -5.")] = None,
    size: Size = None,
    renderer: Renderer = "opengl",
    at: Annotated[float | None, Option(metavar="SECONDS", help="A .png of this moment alone.")] = None,
    per_character: Annotated[
        bool, Option("--per-character", help="A 3D file for each character, with a clip for each move.")
    ] = False,
    no_root_motion: Annotated[bool, Option("--no-root-motion", help="Those clips play in place.")] = False,
    voices: Voices = None,
    silent: Silent = False,
    no_effects: NoEffects = False,
    look: Look = None,
    style: Style = None,
    set_name: Set = "empty",
    time: Time = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Write a film, a storyboard, subtitles, a screenplay or a 3D file."""
    from director.commands.common.exporting import (
        check_target,
        files_read,
        footage_of,
        protect_beside,
        set_and_files,
        with_voices,
    )
    from director.commands.common.looks import look_given
    from render.film.footage import Filming, parse_size

    stage, set_files = set_and_files(set_name, time)
    filming = Filming(
        parse_size(size), renderer.lower(), at, silent, not no_effects, per_character, not no_root_motion
    )
    check_target(output, filming, force, inputs := [*files_read(source, look), *set_files])
    with ExitStack() as held:
        footage = watch(footage_of(source, held, look_given(look) if look else None, style, stage, turns))
        protect_beside(footage, output, filming, inputs)
        exported, warnings = _export(with_voices(footage, voices or ()), output, filming, force)
    files = list(map(str, exported.files))
    if as_json:
        print_json({"files": files, "seconds": round(exported.seconds, 3), "warnings": warnings})
    else:
        say(f"Wrote {', '.join(files)} ({exported.seconds:.1f} s of motion).")


def _export(
    footage: "Footage", output: Path, filming: "Filming", force: bool
) -> tuple["Exported", list[str]]:
    from render import Studio

    warnings: list[str] = []

    def warn(warning: str) -> None:
        meter.clear()
        tell(f"warning: {warning}")
        warnings.append(warning)

    with Studio() as studio, Meter() as meter:
        for each in footage.warnings:
            warn(each)
        return studio.export_footage(footage, output, filming, meter, warn=warn, force=force), warnings


def _save_program(program: "Program", output: Path, force: bool) -> str:
    from core.program.syntax.parse import program_to_json_text, program_to_text
    from render.export.target import drafting

    write = program_to_json_text if output.suffix.lower() == ".json" else program_to_text
    with drafting([output], force) as (draft,):
        draft.write_text(write(program).rstrip() + "\n", encoding="utf-8")
    return str(output)
