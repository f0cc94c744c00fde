"""A short scene that uses what a set offers, made once for the tests of pictures and of exports."""

from dataclasses import replace
from functools import cache

from core.body.build import build_body
from core.body.lookbook import find_look
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.world import Presence, World
from render import Shot, View

NAMES = {"a": "Sam", "b": "Maya"}
LINE = "Wait, I'll bring the “candle”!"
TAKES, LEAVES, SPEAKS, OUTSIDE = range(4)


def perform(beats, who, world, line=None):
    return compile_program(read_program(f"neutral\n{beats}"), who, world, line and estimate_speech(line))


@cache
def scene(style="body"):
    """Sam takes the candle, Maya leaves with the cup, Sam speaks, and then he is in the street."""
    sam, maya = build_body(find_look("sam", style)), build_body(find_look("maya", "faceted"))
    people = {
        "a": Presence(sam, (-1.5, 0.35), 3.0, name="Sam"),
        "b": Presence(maya, (-2.3, -0.6), -1.5, holding={"R": "cup"}, name="Maya"),
    }
    moves = [perform("pick_up target=candle", "a", World(people, set=find_set("cafe")))]
    moves.append(perform("exit", "b", moves[-1].end))
    moves.append(perform("turn deg=120", "a", moves[-1].end, LINE))
    street = World({"a": Presence(sam, (0, 0), 0, name="Sam")}, set=find_set("street"))
    return [*moves, perform("gesture name=nod", "a", street)]


def within(move, stage):
    return replace(move, start=replace(move.start, set=stage), end=replace(move.end, set=stage))


def through(move, place, target, fov_deg=35, **view):
    return View(
        shots=(Shot("wide", 0, move.frames, (), "", (tuple(place),), (tuple(target),), fov_deg),), **view
    )
