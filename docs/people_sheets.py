"""Draws the pictures of docs/people.md. Run it from the project's root."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from core.body.build import build_body
from core.body.look import find_look, looks
from core.motion.compiler import compile_program
from core.motion.performance import Performance
from core.motion.world import LONE, Presence, World
from core.program.reading import read_program
from grammars.vocabulary import EXPRESSIONS
from render import Studio, View, sheet

IMAGES = Path(__file__).with_name("images")
APART_M = 0.68


def alone(look: str, beats: str) -> Performance:
    return compile_program(read_program(f"neutral\n{beats}"), LONE, World.of_one(build_body(find_look(look))))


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


def save(picture: Image.Image, name: str) -> None:
    picture.save(IMAGES / name, quality=85, optimize=True, progressive=True)


if __name__ == "__main__":
    main()
