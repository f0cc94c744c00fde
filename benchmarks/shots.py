"""The director's camera over generated scenes, measured on their rendered frames.

python -m benchmarks.shots [--scenes 20] [--first 0] [--model] [--keep FOLDER] [--strips]
"""

import argparse
import math
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from core.base.errors import Stumped
from core.base.progress import finish
from core.body.rotations import dot, unit
from core.models.client import Models
from core.production import Production
from core.world.performance import Performance
from director.playback.coverage import Coverage
from render import Studio, View, plan_shots
from render.camera import aim
from render.pages import contact_sheet
from render.shots.blocking import Blocking
from render.shots.cuts import SEEN_S
from render.shots.reactions import reaction
from render.shots.shot import LEAST_S, Shot
from tests.improvised import ChanceModels, improvise
from tests.render.continuity import as_made, breaks
from tests.render.film_grammar import crossings
from tests.render.shots_measured import Meter, Tally

MOVES, GOAL = 10, 0.9
CROSSED = "cuts across the line"
PANEL, ACROSS = (320, 180), 6


def scene(file: Path, seed: int, with_model: bool) -> Production:
    if not file.exists():
        with improvise(file, seed, models=Models if with_model else ChanceModels) as production:
            try:
                finish(production.run(math.ceil(MOVES / len(production.scene.cast))))
            except Stumped as error:
                print(f"scene {seed} ends early: {error}")
    return Production.open(file, read_only=True, models=ChanceModels)


def strip(studio: Studio, production: Production, file: Path) -> None:
    """The middle of each shot, and both ends of a long wide one."""
    cells, captions, moves = [], [], production.performances()
    for number, (move, shots) in enumerate(zip(moves, plan_shots(moves), strict=True)):
        for shot in shots:
            is_long = shot.kind == "wide" and shot.frames > 3 * move.fps
            frames = [shot.first + 12, shot.end - 6] if is_long else [shot.first + shot.frames // 2]
            cells += studio.frames(move, frames, PANEL, View(shots=shots))
            captions += [f"{number}:{frame} {shot.caption}" for frame in frames]
    rows = range(0, len(cells), ACROSS)
    contact_sheet.page(
        [contact_sheet.Row("", cells[n : n + ACROSS], captions[n : n + ACROSS]) for n in rows]
    ).save(file)


def cropped(move: Performance, shots: tuple[Shot, ...]) -> int:
    """How many shots ever crop their subject's head."""
    blocking, camera, count = Blocking(move), aim(move, View(shots=shots), PANEL), 0
    for shot in (each for each in shots if each.kind != "insert" and each.people[0] in blocking.figures):
        who = shot.people[0]
        crown, frames = move.clips[who].posed.spot("head_top"), range(shot.first, shot.end)
        count += any(blocking.is_in[who][n] and not camera.project(n, crown[n]) for n in frames)
    return count


def reactions(move: Performance, shots: tuple[Shot, ...]) -> dict[str, int]:
    """Whether whoever is spoken to reacts for long enough to be shown, and whether their face then is."""
    blocking, camera = Blocking(move), aim(move, View(shots=shots), PANEL)
    if blocking.partner is None:
        return {}
    figure = blocking.figures[blocking.partner]
    frames = np.flatnonzero(reaction(figure, blocking.partner in move.others) >= 1)
    is_turned = dot(unit(camera.places - figure.head), figure.ahead) > 0
    seen = sum(bool(is_turned[n] and camera.project(n, figure.face[n])) for n in frames)
    reacts = len(frames) >= LEAST_S * move.fps
    return {"reactions": reacts, "reactions in the picture": reacts and seen >= SEEN_S * move.fps}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the first scene's seed")
    parser.add_argument("--model", action="store_true", help="have the default language model write them")
    parser.add_argument("--keep", type=Path, help="a folder to keep the scenes in, and to find them in again")
    parser.add_argument("--strips", action="store_true", help="draw each scene's shots there too")
    options = parser.parse_args()
    total, kinds, lengths_s, planning_s, alike = Tally(), Counter[str](), [], [], []
    faults, shown = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, Studio() as studio:
        folder, meter = options.keep or Path(scratch), Meter(studio)
        folder.mkdir(parents=True, exist_ok=True)
        for seed in range(options.first, options.first + options.scenes):
            with scene(folder / f"{seed}.scene", seed, options.model) as production:
                moves, tally = list(production.performances()), Tally()
                takes = [take for turn in (*production.turns(), production.scene.turn) for take in turn.moves]
                planned, film = plan_shots(moves, names=production.scene.names), []
                for move, take, following in zip(moves, takes, [*takes[1:], None], strict=True):
                    began = time.process_time()
                    shots = next(planned)
                    planning_s.append(time.process_time() - began)
                    alike.append(Coverage(production).shots(take, following) == shots)
                    tally += meter.measure(move, shots)
                    faults["shots that ever crop their subject's head"] += cropped(move, shots)
                    shown.update(reactions(move, shots))
                    film.append(shots)
                    for shot in shots:
                        kinds[shot.kind] += not shot.continues
                        lengths_s.append(shot.frames / move.fps + (lengths_s.pop() if shot.continues else 0))
                print(
                    f"{seed:3} {moves[0].start.set.name:12} {len(moves[0].clips)} people  {_told(tally)}",
                    flush=True,
                )
                total += tally
                faults[CROSSED] += len(list(crossings(moves, film)))
                for each in breaks(moves, studio, film, as_made(production)):
                    faults["breaks of continuity"] += 1
                    print(f"    at move {each}")
                if options.strips:
                    strip(studio, production, folder / f"{seed}.png")
    print(f"All, {len(planning_s)} moves and {sum(lengths_s):.0f} s: {_told(total)}")
    print(f"{len(lengths_s)} shots: the shortest {min(lengths_s):.2f} s, median {np.median(lengths_s):.1f} s")
    print(f"{total.outside} of the speaking frames are of someone who is not in the scene")
    print(dict(kinds.most_common()), dict(faults), dict(shown))
    print(f"{total.spared} of the speaking frames are given to a listener's reaction")
    median, slow = 1000 * np.quantile(planning_s, [0.5, 0.95])
    print(f"Planning a move: {median:.0f} ms of CPU at the median, {slow:.0f} ms at the 95th percentile")
    print(f"Opened alone at the desk, {sum(alike)} of {len(alike)} moves have exactly the film's shots")
    is_met = total.seen >= GOAL * total.speaking and not total.inside + total.touching + faults[CROSSED]
    return 0 if is_met and min(lengths_s) >= LEAST_S else 1


def _told(tally: Tally) -> str:
    return (
        f"face seen in {tally.seen} of {tally.speaking} speaking frames ({tally.seen / tally.speaking:.1%}); "
        f"inside in {tally.inside} of {tally.frames} drawn, and by geometry in {tally.touching} of all"
    )


if __name__ == "__main__":
    sys.exit(main())
