"""Draws the manual's pictures of people and motion."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from core.body.build import build_body
from core.body.lookbook import find_look, looks
from core.motion.compiler import compile_program
from core.motion.performance import Performance
from core.motion.world import LONE, Presence, World
from core.program.reading import read_program
from grammars.vocabulary import EXPRESSIONS, MOODS
from render import Studio, View, sheet

IMAGES = Path(__file__).with_name("images")
APART_M = 0.68
FIGURE = (140, 230)
GESTURES = (
    "wave",
    "shrug",
    "bow",
    "cross_arms",
    "hands_on_hips",
    "facepalm",
    "think",
    "cheer",
    "plead",
    "stop",
)
SIDE, ANGLED = View("side", follow=True), View("front", orbit_deg=25, follow=True)


def alone(look: str, beats: str, plan: str = "neutral") -> Performance:
    return compile_program(read_program(f"{plan}\n{beats}"), LONE, World.of_one(build_body(find_look(look))))


def face(studio: Studio, look: str, beats: str, size: tuple[int, int]) -> np.ndarray:
    performance = alone(look, beats)
    (picture,) = studio.frames(performance, [performance.frames // 2], size, View("face"))
    return picture


def line_up(studio: Studio) -> np.ndarray:
    clips = {}
    for place, look in enumerate(looks()):
        clip = alone(look, "idle").clips[LONE][:1]
        clips[look] = replace(clip, path=clip.path + np.array([APART_M * place, 0, 0]))
    world = World({look: Presence(clip.body) for look, clip in clips.items()})
    (picture,) = studio.frames(Performance("sam", clips, world, world), [0], (1427, 420))
    return picture


def strip(studio: Studio, performance: Performance, frames: Sequence[int], view: View) -> list[np.ndarray]:
    return list(studio.frames(performance, frames, FIGURE, view))


def halfway(studio: Studio, performance: Performance, view: View) -> np.ndarray:
    return strip(studio, performance, [round(0.55 * performance.frames)], view)[0]


def motion(studio: Studio) -> None:
    walk, run, kneel = (
        alone("sam", beat) for beat in ("walk distance=4", "run distance=12", "kneel stay=true")
    )
    rows = [
        sheet.Row("walk", strip(studio, walk, range(44, 74, 3), SIDE)),
        sheet.Row("run", strip(studio, run, range(40, 50), SIDE)),
        sheet.Row("kneel", strip(studio, kneel, range(0, 37, 4), SIDE)),
    ]
    save(sheet.page(rows), "verbs.jpg")
    moods = ("neutral", *MOODS)
    walks = [halfway(studio, alone("sam", "walk distance=5", f"{mood} at 1"), SIDE) for mood in moods]
    save(sheet.page([sheet.Row("moods", walks, moods)]), "moods.jpg")
    made = [alone("maya", f"gesture name={name}") for name in GESTURES]
    rows = [
        sheet.Row(view.kind, [halfway(studio, each, view) for each in made], GESTURES)
        for view in (ANGLED, SIDE)
    ]
    save(sheet.page(rows), "gestures.jpg")


def main() -> None:
    with Studio() as studio:
        faces = [face(studio, look, "express keys=smile:0.35", (140, 160)) for look in looks()]
        rows = [sheet.Row("looks", [line_up(studio)]), sheet.Row("faces", faces, list(looks()))]
        save(sheet.page(rows), "people.jpg")
        rows = [
            sheet.Row(
                look,
                [face(studio, look, f"express keys={each}:1", (170, 180)) for each in EXPRESSIONS],
                EXPRESSIONS,
            )
            for look in ("sam", "maya")
        ]
        save(sheet.page(rows), "people-expressions.jpg")
        motion(studio)


def save(picture: Image.Image, name: str) -> None:
    picture.save(IMAGES / name, quality=85, optimize=True, progressive=True)


if __name__ == "__main__":
    main()
