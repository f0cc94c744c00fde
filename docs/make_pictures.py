"""Draws the manual's pictures of people, motion and sets."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from core.body.build import build_body
from core.body.lookbook import find_look
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.scene.staging.stage import opening_world
from core.world.performance import Performance
from core.world.set_files import find_set
from core.world.time_of_day import TIMES
from core.world.world import LONE, World
from grammars.vocabulary import MOODS
from render import Shot, Studio, View
from render.pages import contact_sheet

IMAGES = Path(__file__).with_name("images")
FIGURE = (140, 230)
SETS = ("cafe", "living_room", "kitchen", "office", "bedroom"), ("bar", "hallway", "porch", "park", "street")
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


def strip(studio: Studio, performance: Performance, frames: Sequence[int], view: View) -> list[np.ndarray]:
    return list(studio.frames(performance, frames, FIGURE, view))


def halfway(studio: Studio, performance: Performance, view: View) -> np.ndarray:
    return strip(studio, performance, [round(0.55 * performance.frames)], view)[0]


def motion(studio: Studio) -> None:
    walk, run, kneel = (
        alone("sam", beat) for beat in ("walk distance=4", "run distance=12", "kneel stay=true")
    )
    rows = [
        contact_sheet.Row("walk", strip(studio, walk, range(44, 74, 3), SIDE)),
        contact_sheet.Row("run", strip(studio, run, range(40, 50), SIDE)),
        contact_sheet.Row("kneel", strip(studio, kneel, range(0, 37, 4), SIDE)),
    ]
    save(contact_sheet.page(rows), "verbs.jpg")
    moods = ("neutral", *MOODS)
    walks = [halfway(studio, alone("sam", "walk distance=5", f"{mood} at 1"), SIDE) for mood in moods]
    save(contact_sheet.page([contact_sheet.Row("moods", walks, moods)]), "moods.jpg")
    made = [alone("maya", f"gesture name={name}") for name in GESTURES]
    rows = [
        contact_sheet.Row(view.kind, [halfway(studio, each, view) for each in made], GESTURES)
        for view in (ANGLED, SIDE)
    ]
    save(contact_sheet.page(rows), "gestures.jpg")


def sets(studio: Studio) -> None:
    """Each by day, above itself by night."""
    bodies, rows = {"a": build_body(find_look("sam")), "b": build_body(find_look("maya"))}, []
    for names, time in product(SETS, TIMES):
        row = []
        for name in names:
            move = compile_program(
                read_program("neutral\nidle"), "a", opening_world(bodies, find_set(name, time))
            )
            shot = Shot("wide", 0, move.frames, (), "", ((0.4, -5.4, 1.9),), ((0, 1, 1.15),), 36)
            row += studio.frames(move, [0], (384, 216), View(shots=(shot,)))
        rows.append(np.hstack(row))
    save(Image.fromarray(np.vstack(rows)), "sets.jpg")


def main() -> None:
    with Studio() as studio:
        studio.model_sheets(IMAGES, suffix=".jpg", force=True)
        motion(studio)
        sets(studio)


def save(picture: Image.Image, name: str) -> None:
    picture.save(IMAGES / name, quality=85, optimize=True, progressive=True)


if __name__ == "__main__":
    main()
