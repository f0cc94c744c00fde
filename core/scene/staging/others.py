"""Stages a move whose actions also have other people do something."""

from collections.abc import Mapping
from dataclasses import replace

from core.program.planning.sentence import Sentence, Step
from core.scene.staging.doers import shared_out
from core.scene.staging.dry_run import world_after
from core.scene.staging.stage import as_asked, stage
from core.world.move import Action, Move
from core.world.world import World
from grammars.vocabulary import VERBS

Parts = list[tuple[Move, Sentence]]


def stage_all(move: Move, world: World, names: Mapping[str, str]) -> tuple[Sentence, Parts]:
    """The mover's sentence, and what each of the others does. The first holds all that is `unsupported`.

    Each is staged where those before will have got to, so no two take one seat or one thing.
    """
    present = [who for who, each in world.people.items() if each.present]
    own, theirs = list[Action](), dict[str, list[Action]]()
    for action in move.actions:
        texts = shared_out(action.text, move.who, names, present)
        if (text := texts.pop(move.who)) or action.kind:
            own.append(replace(action, text=text))
        for who, words in texts.items():
            theirs.setdefault(who, []).append(Action(text=words))
    # In "Sam and Maya shake hands", each is the other's partner.
    partner = next(iter(theirs), None) if not move.line and not move.to else move.to
    sentence = stage(replace(move, to=partner, actions=tuple(own)), world, names)
    for who in sentence.companions:
        theirs.setdefault(who, [Action(text="leaves")])
    parts, unsupported, ahead, last = Parts(), list(sentence.unsupported), world, (move.who, sentence)
    for who, actions in theirs.items():
        ahead = world_after(ahead, *last)
        part, seen = Move(who, move.who, None, "", tuple(actions)), ahead.with_person(who, world.people[who])
        asked, last = as_asked(part, seen, names), (who, Sentence())
        if who not in present and not any(map(comes_in, asked.steps)):
            unsupported.append(f"{names[who]} is outside, and stays there")
        elif not _for_two(asked) & _for_two(sentence):
            staged = stage(part, seen, names) if asked.steps else asked
            unsupported += (f"{names[who]} {each}" for each in staged.unsupported)
            parts += [(part, staged)] * bool(staged.steps)
            last = who, staged
    return replace(sentence, unsupported=tuple(unsupported)), parts


def comes_in(step: Step) -> bool:
    """Whether someone who is outside may do it. To go to something in the set is to come in too."""
    return step.verb in ("enter", "knock") or (
        VERBS[step.verb].travels and isinstance(step.args.get("target"), str)
    )


def _for_two(sentence: Sentence) -> set[str]:
    return {step.verb for step in sentence.steps if "person" in VERBS[step.verb].needs}
