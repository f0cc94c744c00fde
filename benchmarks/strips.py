"""Draws strips of frames for two blind tests, with the answers in a file of their own.

    python -m benchmarks.strips pairs FOLDER --listen CAPTURE... --talk CAPTURE...
    python -m benchmarks.strips moods FOLDER

Give the pictures to a judge who has not seen answers.json.
"""

import argparse
import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.skeleton import BONES, DIGITS
from core.motion.capture.importing import read_motion
from core.motion.compiler import compile_program
from core.motion.verbs.clips.clip import bare_program
from core.program.planning.planner import plan
from core.program.planning.sentence import Sentence
from core.world.clip import Clip
from core.world.performance import Performance
from core.world.speech import estimate_speech
from core.world.world import LONE, Presence, World
from render import Studio, View

LINES = (
    "I went back to the office this morning, and the whole place was locked up.",
    "They told me that it would stay open until the end of the month, you know.",
    "Somebody changed the plan. My keys, my files and my coat are still in there.",
    "You could ask the porter. He lives round the corner, and he has a spare set.",
    "I tried him already. He says he can't let anyone in without a letter.",
    "Then we write to the owner today. It will only take a little while.",
)
"""Model-written, and flat, so that the words call for no mood."""
MOODS = {
    "upbeat": "happy",
    "bleak": "sad",
    "hostile": "angry",
    "suspicious": "sneaky",
    "contemptuous": "proud",
}
MOOD_SHARE = 0.7
LOOKS = ("sam", "maya", "old_man", "young_woman", "man")
PAIRS, ROWS = 40, 5
FRAMES = range(0, 72, 12)
TRAVEL_M = 0.15
UNCAPTURED = [index for index, name in enumerate(BONES) if name.startswith((*DIGITS, "eye"))]


def talk(look: str, seed: int, moods: Mapping[str, float], lines: Sequence[str]) -> Iterator[Performance]:
    """Two people face to face. The first speaks first, and has the moods."""
    body = build_body(find_look(look))
    world = World(
        {"a": Presence(body, name=f"A{seed}"), "b": Presence(body, (0, -1.4), np.pi, name=f"B{seed}")}
    )
    for number, line in enumerate(lines):
        who, to = "ab"[:: -1 if number % 2 else 1]
        speech = estimate_speech(line)
        program = plan(Sentence(), moods if who == "a" else {}, seed=seed + number, speech_s=speech.end_s)
        yield (move := compile_program(program, who, world, speech, to))
        world = move.end


def draw(studio: Studio, clip: Clip, cell: tuple[int, int], zoom: float = 1) -> np.ndarray:
    alone = Performance(LONE, {LONE: clip}, World({}), World({}))
    view = View("front", orbit_deg=15, zoom=zoom, least_height_m=1.05 * clip.body.height, by_height=True)
    return np.hstack(list(studio.frames(alone, FRAMES, cell, view)))


def masked(clip: Clip, first: int, like: Clip) -> Clip:
    """Three seconds, with the face, eyes and fingers that the captures lack held still."""
    part = clip[first : first + FRAMES.stop]
    part.rotations[:, UNCAPTURED] = like.rotations[0, UNCAPTURED]
    return replace(part, face=0 * part.face, path=part.path - part.path.mean(axis=0) * [1, 1, 0])


def pairs(studio: Studio, captures: Mapping[str, list[Path]]) -> Iterator[tuple[np.ndarray, str]]:
    rng, world = random.Random(0), World.of_one(build_body(find_look("sam")))
    idle = compile_program(plan(Sentence()), LONE, world).clips[LONE]
    moves = [
        move
        for seed in range(10)
        for move in talk("sam", 10 * seed, {}, LINES[seed % 2 :] + LINES[: seed % 2])
    ]
    for role, files in captures.items():
        clips = [
            compile_program(bare_program(read_motion(file)[0], file.name), LONE, world).clips[LONE]
            for file in files
        ]
        clips = [at_24(each) for each in clips]
        theirs = [
            (clip, first)
            for clip in clips
            for first in range(12, len(clip) - FRAMES.stop, FRAMES.stop)
            if np.ptp(clip.path[first : first + FRAMES.stop, :2], axis=0).max() < TRAVEL_M
        ]
        ours = [move.clips["a"] for move in moves if (move.who == "a") == (role == "talk")]
        for clip, (other, first) in zip(
            rng.sample(ours, PAIRS // 2), rng.sample(theirs, PAIRS // 2), strict=True
        ):
            both = [
                masked(clip, rng.randrange(12, len(clip) - FRAMES.stop), idle),
                masked(other, first, idle),
            ]
            both[1].path[:, 2] -= both[1].path[:, 2].mean()
            side = rng.choice(("left", "right"))
            left, right = (draw(studio, each, (130, 230)) for each in both[:: 1 if side == "left" else -1])
            yield np.hstack([left, np.zeros((len(left), 24, 3), np.uint8), right]), f"{role}: ours is {side}"


def at_24(clip: Clip) -> Clip:
    frames = np.arange(0, len(clip) - 1, clip.fps / 24).round().astype(int)
    return Clip(
        clip.body, 24, *(each[frames] for each in (clip.path, clip.pelvis, clip.rotations, clip.face))
    )


def moods(studio: Studio) -> Iterator[tuple[np.ndarray, str]]:
    for number, (persona, mood) in enumerate(MOODS.items()):
        for at, look in enumerate(LOOKS):
            lines = [LINES[(at + later) % len(LINES)] for later in range(3)]
            *_, move = talk(look, 10 * number + at, {mood: MOOD_SHARE}, lines)
            clip = replace(move.clips["a"], face=move.face("a"))[18:]
            yield draw(studio, clip, (260, 290), zoom=1.5), persona


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("test", choices=("pairs", "moods"))
    parser.add_argument("folder", type=Path)
    for role in ("listen", "talk"):
        parser.add_argument(f"--{role}", type=Path, nargs="+", default=[], metavar="CAPTURE")
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    with Studio() as studio:
        captures = {"listen": options.listen, "talk": options.talk}
        rows = list(pairs(studio, captures) if options.test == "pairs" else moods(studio))
    random.Random(1).shuffle(rows)
    for first in range(0, len(rows), ROWS):
        page = Image.fromarray(np.vstack([picture for picture, _ in rows[first : first + ROWS]]))
        for row in range(ROWS):
            ImageDraw.Draw(page).text(
                (4, row * page.height // ROWS), str(first + row + 1), "black", font_size=22
            )
        page.save(options.folder / f"page{first // ROWS + 1}.png")
    answers = {number: answer for number, (_, answer) in enumerate(rows, 1)}
    (options.folder / "answers.json").write_text(json.dumps(answers, indent=1))


if __name__ == "__main__":
    main()
