"""Places the line among a move's steps."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from core.program.planning.sentence import Step
from core.program.planning.step_builder import StepBuilder, say_in_words
from core.scene.staging.doers import shared_out
from core.world.move import AFTER_THE_LINE, Action, Move
from grammars.vocabulary import VERBS

_ONGOING = re.compile(
    r"(?:\w+ly,? |still |(?:\w+ ){1,2}(?:is|are) )*(?:\w{2,}ing|as|while|meanwhile)\b", re.I
)
_GETTING_READY = ("stand", "turn")


def stretches(move: Move) -> list[tuple[list[Action], int]]:
    """The actions at each place in the line, and how many words follow them. The last have none."""
    count = len(move.line.split())

    def place(action: Action) -> int:
        return count if action.at == AFTER_THE_LINE else min(action.at or 0, count)

    places = sorted({0, count, *map(place, move.actions)})
    return [
        ([each for each in move.actions if place(each) == first], end - first)
        for first, end in pairwise([*places, count])
    ]


def is_ongoing(words: str) -> bool:
    """Whether a direction goes on during the line, as "crossing to the window" does."""
    return bool(_ONGOING.match(words))


def is_done_first(action: Action, steps: Sequence[Step]) -> int:
    """How many of an action's steps the words after it wait for.

    In a script they wait for "sits", but not for "sitting", a face or a look. Elsewhere, only for a pause
    or a sound.
    """
    if action.at is None or _ONGOING.match(action.text):
        awaited = [0] if steps and steps[0].verb in ("pause", "sound") else []
    else:
        awaited = [index for index, step in enumerate(steps) if not _is_held(step)]
    return max(awaited, default=-1) + 1


def spoken_during(action: Action, steps: Sequence[Step]) -> int | None:
    """Which of an action's steps the words belong in: a call, or a use that no script puts first."""
    verbs = ("phone", "read", "handle") if action.at is None or _ONGOING.match(action.text) else ("phone",)
    last = max((index for index, step in enumerate(steps) if VERBS[step.verb].legs), default=None)
    return last if last is not None and steps[last].verb in verbs else None


def insert_say(plan: StepBuilder, first: int, words: int | None) -> None:
    """After the steps before `first`, and together with the main one of the rest."""
    steps = plan.steps
    later = [index for index in range(first, len(steps)) if not steps[index].together]
    main = next((index for index in later if steps[index].verb not in _GETTING_READY), None)
    plan.say(words)
    if later:
        steps.insert((later[0] if main is None else main) + 1, replace(steps.pop(), together=True))


def in_words(move: Move, names: Mapping[str, str]) -> str:
    """The move's actions and its line, as a director would type their order. The others come last."""
    said, meanwhile = list[str](), list[str]()
    *spoken, _ = parts = stretches(move)
    for number, (chosen, words) in enumerate(parts, 1):
        is_with_it = False
        for action in chosen:
            texts = shared_out(action.english(names).removesuffix("."), move.who, names, list(names))
            if own := texts.pop(move.who):
                said.append(own)
                is_with_it = action.at is None or bool(_ONGOING.match(own))
            meanwhile += (f"{names[who]} {text}" for who, text in texts.items())
        if words:
            line = say_in_words(words if number < len(spoken) else None)
            said.append(f"{said.pop()} and meanwhile {line}" if is_with_it else line)
    return ", while ".join([", then ".join(said), *meanwhile])


def _is_held(step: Step) -> bool:
    if step.verb == "express":
        return "laugh" not in step.args["keys"]
    return step.verb == "look_at" or (step.verb == "idle" and bool(step.args.get("still")))
