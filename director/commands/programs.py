"""Checking programs, animating a sentence, and exporting."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.errors import BadInput
from director.commands.options import Debug, Json, Look, Model, Profile, Seed, Set, Style
from director.commands.terminal import Meter, print_json, say, tell, watch

if TYPE_CHECKING:
    from core.checks.report import Report
    from core.program.schema import Program
    from director.commands.exporting import Footage

CHECK_FAILED = 1
PROGRAM_SUFFIXES = (".json", ".txt")
_FORMATS = ".glb, .blend, .fbx, .bvh, or .png for a contact sheet"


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
    from core.body.lookbook import look_or_file
    from core.scene.lone import perform_file
    from core.scene.setbook import set_or_file
    from director.commands.views import report_text

    stage = set_or_file(set_name)
    body, reports = look_or_file(look, style), []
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
    seed: Seed = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Turn one sentence into a program, and check it."""
    from core.body.lookbook import look_or_file
    from core.models.profiles import find_profile
    from core.program.reading import program_to_text
    from core.scene import lone
    from core.scene.steering import parse_steering
    from director.commands.exporting import check_target, lone_footage
    from director.commands.views import animation_json, report_text

    chosen, body = find_profile(profile, model), look_or_file(look, style)
    steering = parse_steering(persona).checked(chosen.speaker)
    if output and output.suffix.lower() not in PROGRAM_SUFFIXES:
        check_target(output)
    if planner and (name := steering.persona):
        tell(f"warning: a persona reaches the body only through the model, so --planner ignores {name}")
    job = lone.animate(
        sentence, body, None if planner else chosen, line=line, steering=steering, seed=seed or 0
    )
    take, performance = watch(job)
    assert take.program is not None
    files = []
    if output and output.suffix.lower() in PROGRAM_SUFFIXES:
        files = [_save_program(take.program, output)]
    elif output and performance:
        files = _export(lone_footage(performance), output)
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
    source: Annotated[Path, Argument(metavar="SOURCE", help="A scene or a program.", readable=False)],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help=f"{_FORMATS}.", readable=False)],
    look: Look = None,
    style: Style = None,
    set_name: Set = "empty",
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Write a scene or a program as a 3D file or a picture."""
    from core.body.lookbook import look_or_file
    from core.scene.setbook import set_or_file
    from director.commands.exporting import check_target, footage_of

    stage = set_or_file(set_name)
    check_target(output)
    footage = watch(footage_of(source, look_or_file(look) if look else None, style, stage=stage))
    files = _export(footage, output)
    seconds = sum(each.seconds for each in footage.performances)
    if as_json:
        print_json({"files": files, "seconds": round(seconds, 3), "warnings": list(footage.warnings)})
    else:
        say(f"Wrote {', '.join(files)} ({seconds:.1f} s of motion).")


def _export(footage: "Footage", output: Path) -> list[str]:
    from render import Studio

    for warning in footage.warnings:
        tell(f"warning: {warning}")
    with Studio() as studio, Meter() as meter:
        return [str(file) for file in studio.export(footage.performances, footage.names, output, meter)]


def _save_program(program: "Program", output: Path) -> str:
    from core.program.reading import program_to_json_text, program_to_text
    from render.export.target import drafting

    write = program_to_json_text if output.suffix.lower() == ".json" else program_to_text
    with drafting(output) as draft:
        draft.write_text(write(program).rstrip() + "\n", encoding="utf-8")
    return str(output)
