"""Makes training examples from random moves in a scene, worded as `core.scene.staging` words them."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from core.body.build import build_body
from core.body.lookbook import looks
from core.lab.animator.data.deeds import deed_sentence, person_s_name
from core.lab.animator.data.example import Example
from core.lab.animator.data.readings import reading
from core.lab.animator.data.sentences import sentence
from core.program.planning.sentence import Sentence, Step
from core.program.problems import BadProgram
from core.program.sketch import draft_sketch, reaching, read_sketch
from core.program.sketch.lines import as_written
from core.scene.pipeline.ask_animator import prompt_for
from core.scene.staging.dry_run import world_after
from core.scene.staging.offers import offers
from core.scene.staging.stage import opening_world, stage, start_of
from core.world.move import AFTER_THE_LINE, Action, Move
from core.world.set_files import find_set, set_files
from core.world.world import World
from grammars.shorthand import IMPROVISE, MOVEMENTS
from grammars.vocabulary import ACTIONS

LOOKS = ("sam", "maya")
MOVES = 10
"""In one scene."""
LINE = "Well, what do you make of that?"
TYPED_SHARE, OFFERED_SHARE, SILENT_SHARE = 0.3, 0.7, 0.08
"""Of moves whose actions were typed, of the other actions that use the set, and of moves with no line."""
BARE_SHARE = 0.25
"""Of the moves that only speak or turn, which are many and soon learnt, so many are kept."""


def staged_examples(chance: Random) -> Iterator[Example]:
    """Without end. Each reaches the goals of its staging."""
    while True:
        names = list(dict.fromkeys(person_s_name(chance) for _ in range(chance.choice((2, 2, 3)))))
        bodies = {name: build_body(looks()[chance.choice(LOOKS)]) for name in names}
        world = opening_world(bodies, find_set(chance.choice(list(set_files()))))
        for _ in range(MOVES * (len(names) > 1)):
            who, to = chance.sample(names, 2)
            move = Move(
                who, to, to, LINE * (chance.random() > SILENT_SHARE), _actions(chance, world, who, to)
            )
            staged = stage(move, world, dict(zip(names, names, strict=True)))
            is_bare = all(each.verb in ("say", "idle", "turn") for each in staged.steps)
            if (not is_bare or chance.random() < BARE_SHARE) and (
                example := _example(chance, move, world, staged)
            ):
                yield example
            world = world_after(world, who, staged)


def _example(chance: Random, move: Move, world: World, staged: Sentence) -> Example | None:
    prompt = prompt_for(move, staged)
    is_free, said = prompt.startswith(IMPROVISE), Sentence(tuple(map(_as_said, staged.steps)))
    if not (sketch := draft_sketch(reading(chance, said, is_free))):
        return None
    try:
        written = read_sketch(sketch, start_of(move, world, {each: each for each in world.people}))
    except BadProgram:
        return None
    return Example(prompt, sketch) if reaching(written, staged, is_free) else None


def _as_said(step: Step) -> Step:
    """Without the arguments of a deed that its English leaves out, which a model could only guess."""
    if step.verb in MOVEMENTS and not step.needs_a_world:
        return step

    def is_said(value: object) -> bool:
        if isinstance(value, float):
            return f"{value:.1f}" in step.english
        return as_written({"L": "left hand", "R": "right hand"}.get(str(value), str(value))) in english

    english = as_written(step.english)
    args = {name: value for name, value in step.args.items() if is_said(value)}
    return replace(step, args=args, seconds=step.seconds if step.verb in MOVEMENTS else None)


def _actions(chance: Random, world: World, who: str, to: str) -> tuple[Action, ...]:
    if chance.random() < TYPED_SHARE:
        text = chance.choice((sentence, deed_sentence))(chance).text
        return (Action(text=text, at=chance.choice((None, None, 0, 3, AFTER_THE_LINE))),)
    offered: dict[str | None, list[Action]] = {}
    for each in offers(world, who):
        offered.setdefault(each.action.kind, []).append(each.action)
    offered.pop("clip", None)  # The motion library differs from one machine to the next.
    return tuple(
        chance.choice(chance.choice(list(offered.values())))
        if offered and chance.random() < OFFERED_SHARE
        else Action(chance.choice(list(ACTIONS)), to)
        for _ in range(chance.choices((0, 1, 2), (1, 14, 10))[0])
    )
