"""The study of what each persona does."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from director.commands.common.options import Debug, Force, Json, Model, Profile, Scheduler, listed, numbers
from director.commands.common.terminal import Meter, print_json, say, table, tell

if TYPE_CHECKING:
    from core.lab.study.tables import Table

_PROSE = ("words_added", "beats", "line")
"""These columns go under their row, so that the figures fit a terminal."""


def study(
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="Name it again to resume.", readable=False)
    ] = Path("study"),
    force: Force = False,
    conditions: Annotated[
        list[str] | None,
        Option(
            "--conditions",
            "--condition",
            metavar="P,P…",
            help="What Sam carries: none, or PERSONA[@DOSE]. By default none and the thirteen.",
        ),
    ] = None,
    doses: Annotated[
        list[str] | None,
        Option("--doses", "--dose", metavar="D,D…", help="Numbers, or multiples of the usual dose, as 1.5x."),
    ] = None,
    controls: Annotated[
        list[str] | None,
        Option(
            "--controls", "--control", metavar="C,C…", help="For each persona too: random, prompt or all."
        ),
    ] = None,
    seeds: Annotated[
        list[str] | None,
        Option(
            "--seeds",
            "--seed",
            metavar="N,N…",
            help="A run for each. By default 0. Name more to add them to a study.",
        ),
    ] = None,
    situations: Annotated[
        Path | None, Option(metavar="FILE", help="One a line, in place of the three.", readable=False)
    ] = None,
    lines: Annotated[
        list[str] | None,
        Option(
            "--line",
            metavar="TEXT",
            help="Fix Sam's line, to measure the body alone. Repeat it for more lines.",
        ),
    ] = None,
    action: Annotated[
        str | None, Option(metavar="TEXT", help="What Sam does with a fixed line. By default a walk of 2 m.")
    ] = None,
    turns: Annotated[
        int | None, Option(metavar="N", help="In each run. By default 6, or 1 with --line.")
    ] = None,
    guards: Annotated[
        list[str] | None,
        Option("--guards", metavar="G,G…", help="Turn on word-filter, repeat-guard, taste, retries or all."),
    ] = None,
    scheduler: Scheduler = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Measure what each persona does to words and bodies. The exit status is 1 if a run is left out."""
    from core.lab.study.conduct import conduct
    from core.lab.study.design import design_for
    from core.lab.study.folder import PAGE, profile_studied
    from core.lab.study.tables import NOTES
    from core.scene.record.doses import parse_steering
    from director.commands.common.choosing import settle_model

    personas = [name for each in listed(conditions) for name in parse_steering(each).names]
    if model is None:
        profile = profile or profile_studied(output)
    design = design_for(
        settle_model(profile, model, personas),
        listed(conditions),
        listed(doses),
        controls=listed(controls),
        situations=situations,
        seeds=numbers(seeds, "--seeds", int),
        turns=turns,
        guards=listed(guards),
        lines=lines or (),
        action=action,
    )
    with Meter() as meter:
        results = conduct(design, output, scheduler, meter, force=force)
    for warning in results.warnings:
        tell(f"warning: {warning}")
    status = int(bool(results.manifest["failed"]))
    if as_json:
        tables = {each.name: each.to_json() for each in results.tables}
        print_json({"folder": str(output), **results.manifest, "tables": tables})
        return status
    for each in results.tables:
        say(f"{each.title}\n{_laid_out(each)}\n")
    say("\n".join(NOTES))
    say(f"{output / PAGE} has the plots, and says what each column means.")
    say(f"`director desk {shlex.quote(str(output))}` plays the runs.")
    return status


def _laid_out(shown: "Table") -> str:
    titles, *rows = cells = shown.shown()
    prose = [at for at, column in enumerate(shown.columns) if column.key in _PROSE]
    head, *figures = table(
        [[cell for at, cell in enumerate(row) if at not in prose] for row in cells], "  "
    ).split("\n")
    below = [[f"      {titles[at]}: {row[at]}" for at in prose if row[at] != "–"] for row in rows]
    return "\n".join(
        [head, *(line for first, rest in zip(figures, below, strict=True) for line in (first, *rest))]
    )
