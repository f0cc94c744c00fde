"""Prints scenes as the speaker writes them, unpicked, for a person to read; then a few counts.

python benchmarks/dialogue.py [--turns 3] [--seed 0] [--profile large] [--model NAME] [--drafts]
python benchmarks/dialogue.py --situation "A lift is stuck." --cast Sam:upbeat@0.3 Maya Leo
"""

import argparse
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.model_scene import count, empty_context_store
from core.models.client import Models
from core.models.messages.requests import Cue, Member, Token, Verdict
from core.models.personas.catalog import catalog
from core.models.weights.profiles import LARGE, PROFILES, find_profile
from core.scene.record.doses import parse_steering
from core.world.move import Move

SCENES = {
    "A café at closing time.": ["Sam:upbeat", "Maya"],
    "Sam has crashed Maya's car and has come to tell her.": ["Sam", "Maya:hostile"],
    "Two hikers are lost on a mountain, and it is getting dark.": ["Sam", "Maya"],
}
MOVE_S = 4
"""About how long a move plays."""


def speak(models: Models, cue: Cue, with_drafts: bool) -> Move:
    texts: dict[int, str] = defaultdict(str)
    verdicts, events = [], models.speak(cue)
    while True:
        try:
            event = next(events)
        except StopIteration as done:
            move = done.value
            break
        if isinstance(event, Token):
            texts[event.draft] += event.text
        elif isinstance(event, Verdict):
            verdicts.append(event)
    mood = next(iter(models.moods(move.line, cue.push)))
    for verdict in sorted(verdicts, key=lambda each: (not each.chosen, -each.score)):
        if verdict.chosen:
            print(f"{cue.who}: {texts[verdict.draft]} [{mood}]", flush=True)
        elif with_drafts:
            print(f"    not: {texts[verdict.draft]} [{verdict.fault or f'{verdict.score:.1f}'}]")
    return move


def play(
    models: Models, situation: str, cast: list[str], options: argparse.Namespace, seed: int
) -> list[Move]:
    print(f"\n## {situation} ({', '.join(cast)})")
    pushes = {}
    for each in cast:
        name, _, pushed = each.partition(":")
        pushes[name] = parse_steering(pushed).push(models.profile.speaker)
    members, moves = tuple(Member(name, name) for name in pushes), list[Move]()
    for place in range(options.turns * len(cast)):
        who = (moves and moves[-1].next) or members[0].id
        cue = Cue(situation, members, who, tuple(moves), place * MOVE_S, pushes[who], seed * 1000 + place)
        moves.append(speak(models, cue, options.drafts))
    return moves


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--turns", type=count, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--profile", default=LARGE.name, choices=PROFILES)
    parser.add_argument("--model")
    parser.add_argument("--situation")
    parser.add_argument("--cast", nargs="+", default=["Sam", "Maya"], metavar="NAME[:PERSONA[@DOSE]]")
    parser.add_argument("--drafts", action="store_true", help="also print the drafts that lost")
    options = parser.parse_args()
    profile = find_profile(options.profile, options.model)
    scenes = SCENES if catalog(profile.speaker) else dict.fromkeys(SCENES, options.cast)
    if options.situation:
        scenes = {options.situation: options.cast}
    moves = []
    with empty_context_store(), closing(Models(profile)) as models:
        models.load()
        for number, (situation, cast) in enumerate(scenes.items()):
            moves += play(models, situation, cast, options, options.seed * 10 + number)
    lengths = [len(move.line.split()) for move in moves]
    actions = Counter(action.kind for move in moves for action in move.actions)
    print(
        f"\n{len(moves)} moves. Words a line: median {median(lengths):g}, {min(lengths)} to {max(lengths)}."
    )
    commonest = ", ".join(f"{kind} {times}" for kind, times in actions.most_common(5))
    print(f"{actions.total()} actions of {len(actions)} kinds. Commonest: {commonest or 'none'}.")


if __name__ == "__main__":
    main()
