"""Training and scoring the animator."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from core.lab.animator.train.recipe import Recipe
from director.commands.common.options import Debug, Force, Json, Model, Profile, Scheduler
from director.commands.common.terminal import Meter, print_json, say, table

if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.lab.animator.evaluate.evaluation import Answer
    from core.lab.judge.asks import Prompt

_PROMPTS = (
    "test (the fixed 196), business (100 about things and people), tuning, business-tuning, or a .jsonl file."
)


def _prompts(name: str) -> "Sequence[Prompt]":
    from core.lab.animator.data.held_out import SETS, fixed_prompts
    from core.lab.judge.asks import read_prompts

    return fixed_prompts(name) if name in SETS else read_prompts(Path(name))


def _base(profile: str | None, model: str | None) -> str:
    """The model that an adapter is for: the one named, or else the one that writes the profile's sketches."""
    from core.models.weights.profiles import find_profile

    chosen = find_profile(profile, model)
    return chosen.speaker if model or chosen.writes_programs else chosen.animator


def train(
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="Name it again to resume.", readable=False)
    ] = Path("animator"),
    force: Force = False,
    scenes: Annotated[
        list[Path] | None,
        Option(
            "--scene", metavar="SCENE", help="Learn its accepted and edited programs too.", readable=False
        ),
    ] = None,
    use: Annotated[bool, Option("--use", help="Make the result this model's animator.")] = False,
    examples: Annotated[int, Option(metavar="N", help="For the first supervised pass.")] = Recipe.examples,
    rounds: Annotated[int, Option(metavar="N", help="Of rejection sampling.")] = Recipe.rounds,
    prompts: Annotated[int, Option(metavar="N", help="In each round.")] = Recipe.prompts,
    samples: Annotated[int, Option(metavar="N", help="For each prompt.")] = Recipe.samples,
    rank: Annotated[int, Option(metavar="N", help="Of the LoRA.")] = Recipe.rank,
    seed: Annotated[int, Option(metavar="N", help="For the data and the samples.")] = Recipe.seed,
    score_on: Annotated[str, Option(metavar="SET", help=f"For each stage: {_PROMPTS}")] = "test",
    scheduler: Scheduler = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Train an animator: a LoRA, then rejection sampling."""
    from core.lab.animator.train import runs
    from core.lab.animator.train.model_card import stage_rows
    from core.models.weights.adapters import Adapter

    recipe = Recipe(_base(profile, model), examples, rounds, prompts, samples, rank, seed)
    with Meter() as meter:
        stages = runs.train(recipe, output, _prompts(score_on), scenes or (), scheduler, meter, force=force)
    installed = runs.install(Adapter.open(output)) if use else None
    if as_json:
        rows = [
            {"name": each.name, "examples": each.examples, **asdict(each.evaluation.total)} for each in stages
        ]
        print_json({"folder": str(output), "installed": installed and str(installed), "stages": rows})
        return
    say(table(stage_rows(stages)))
    say(f"\nWrote the adapter and its card to {output}.")
    say(
        f"It is now in use. To undo that, delete {installed}."
        if use
        else "Run this again with --use to use it."
    )


def evaluate(
    animator: Annotated[
        str | None,
        Argument(
            metavar="[ANIMATOR]", help="planner, untrained or a trained folder; by default the one in use."
        ),
    ] = None,
    score_on: Annotated[str, Option(metavar="SET", help=_PROMPTS)] = "test",
    misses: Annotated[bool, Option("--misses", help="Show each answer that falls short.")] = False,
    scheduler: Scheduler = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Score an animator's first tries on fixed prompts."""
    from core.lab.animator.evaluate import evaluation
    from core.lab.animator.train.runs import find_entrant
    from core.lab.jobs.cluster import open_cluster
    from core.models.weights.download import download
    from core.models.weights.profiles import find_profile

    entrant = find_entrant(animator, find_profile(profile, model), _base(profile, model))
    prompts = _prompts(score_on)
    with Meter() as meter, open_cluster(scheduler, meter) as cluster:
        for progress in download(entrant.model) if entrant.model and not scheduler else ():
            meter(progress)
        result = evaluation.evaluate(entrant, prompts, cluster)
    if as_json:
        print_json(result.to_json())
        return
    for answer in result.answers if misses else ():
        if not (answer.score.passes and answer.score.does_it):
            say(_miss(answer))
    tallies = {**(result.groups if len(result.groups) > 1 else {}), "all": result.total}
    say(table([("Prompts", *evaluation.HEADINGS), *((name, *each.cells) for name, each in tallies.items())]))


def _miss(answer: "Answer") -> str:
    score = answer.score
    faults = (*score.errors, *(f"fails {name}" for name in score.failed), *score.faults)
    return "\n    ".join((answer.prompt.text, *answer.written.splitlines(), f"✗ {'; '.join(faults)}\n"))
