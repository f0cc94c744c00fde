"""The card that goes with a trained adapter: its data, method, figures and limits."""

from collections.abc import Sequence
from dataclasses import fields

from core.lab.animator.data.generate import TYPO_SHARE
from core.lab.animator.evaluate.evaluation import HEADINGS
from core.lab.animator.train.recipe import Recipe
from core.lab.animator.train.training import FIRST_MIX, LATER_PASSES, RATE, ROUND_RATE, Stage

CARD = "README.md"
_TEXT = """\
# An animator for `{model}`

A LoRA that turns a sentence about one person's motion into a sketch, the short form of a `director` program.
It writes beats only: the mood and the style come from the base model, under the character's push.

    {command}

## Data

A first lot of {examples:,} generated examples, and three more of {more:,} each{own}.

- Of each lot in turn, {staged} are staged English, from random scenes in the sets. Each is one of
  the readings that reach the staged goals.
- {deeds:.0%} of the last are loose English about things and other people, some with a denial. They come
  from model-written phrasings, and are not performed.
- The rest are loose English about a lone body, from model-written phrasings: chains of up to four actions,
  actions at the same time, and poses part by part. {typos:.0%} of these have a typo. Each passes every
  check, and the judge agrees with it.
- None holds a held-out clause of the test or tuning prompts.

## Method

Rank {rank}, on every linear of the upper three quarters of the layers. First comes a supervised pass on the
first lot, at a rate of {rate:g}.

In each round of rejection sampling the adapter samples {samples} sketches for each of {prompts:,}
new prompts, and the checker and the judge score them. It is then trained, at {round_rate:g}, on each prompt's
commonest passing sketch, or on the teacher's if none passed. A prompt on which a sample failed counts twice,
and some earlier examples are mixed in.

Last comes a pass on each of the other lots, at {later_rates}.

## Figures

First tries, greedy, by the model alone, on {count} prompts that played no part in training.

{table}

## Limits

- English only, for one person, and only what the program language can do. It can't refuse: asked to juggle,
  it writes something else.
- The judge reads positions and angles. It does not know whether a motion is beautiful.
- It fits the base weights named above, and no others.
"""


def card(recipe: Recipe, own: int, stages: Sequence[Stage]) -> str:
    options = (f"--{each.name} {getattr(recipe, each.name)}" for each in fields(recipe))
    return _TEXT.format(
        **vars(recipe),
        command=" ".join(("director train -o FOLDER", *options)),
        more=recipe.more_examples,
        own=f", and {own} from a director's own scenes" if own else "",
        staged=", ".join(f"{mix.staged:.0%}" for mix in (FIRST_MIX, *(each[-1] for each in LATER_PASSES))),
        deeds=LATER_PASSES[-1][-1].deeds,
        typos=TYPO_SHARE,
        rate=RATE,
        round_rate=ROUND_RATE,
        later_rates=", ".join(f"{rate:g}" for _name, _lot, rate, _mix in LATER_PASSES),
        count=stages[0].evaluation.total.prompts,
        table="\n".join(f"| {' | '.join(row)} |" for row in _with_rule(stage_rows(stages))),
    )


def stage_rows(stages: Sequence[Stage]) -> list[tuple[str, ...]]:
    """With a heading."""
    groups = stages[0].evaluation.groups
    names = list(groups) if len(groups) > 1 else []
    rows = [("Stage", "Samples that passed", *HEADINGS, *(f"Do it: {name}" for name in names))]
    for stage in stages:
        passed, tries = (
            sum(len(each.passing) for each in stage.trials),
            sum(each.tries for each in stage.trials),
        )
        by_group = (stage.evaluation.groups[name].cells[0] for name in names)
        rows.append(
            (stage.name, f"{passed}/{tries}" if tries else "–", *stage.evaluation.total.cells, *by_group)
        )
    return rows


def _with_rule(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    return [rows[0], ("---",) * len(rows[0]), *rows[1:]]
