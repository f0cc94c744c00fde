import numpy as np
import pytest

from core.body.build import build_body
from core.body.lookbook import find_look
from core.checks.checker import rehearse
from core.program.english.parse import parse_sentence
from core.program.syntax.parse import read_program
from core.world.world import LONE, Presence, World

WAYS = {"back": (0, 1), "forward": (0, -1), "left": (1, 0), "right": (-1, 0)}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("look", "metres"), [("sam", 0.45), ("child", 1.2)])
def test_a_step_goes_that_far_and_keeps_the_facing(way, look, metres):
    program = read_program(f"neutral\nstep dir={way} distance={metres}")
    performance, report = rehearse(program, LONE, World.of_one(build_body(find_look(look))))
    path = performance.clips[LONE].path
    assert report.ok, report.reasons
    assert path[-1, :2] == pytest.approx(metres * np.array(WAYS[way]), abs=0.01)
    assert not path[:, 2].any()


def test_a_step_into_someone_is_refused_and_one_away_from_them_is_not():
    body = build_body(find_look("sam"))
    world = World({"a": Presence(body), "b": Presence(body, (0.0, 0.7), name="Maya")})
    _, report = rehearse(read_program("neutral\nstep dir=back"), "a", world)
    assert "Maya is in the way" in report.errors[0].message
    assert rehearse(read_program("neutral\nstep dir=forward"), "a", world)[1].ok


@pytest.mark.parametrize(
    ("text", "way", "metres"),
    [
        ("backs away", "back", 0.45),
        ("takes two steps back", "back", 0.9),
        ("walks 2 m backwards", "back", 2),
        ("steps aside", "left", 0.45),
        ("steps 3 feet to the right", "right", 0.91),
        ("takes half a step forward", "forward", 0.23),
    ],
)
def test_it_is_read_from_english(text, way, metres):
    sentence = parse_sentence(text)
    ((verb, args),) = [(step.verb, step.args) for step in sentence.steps]
    assert (verb, args["dir"], sentence.unsupported) == ("step", way, ())
    assert args["distance"] == pytest.approx(metres, abs=0.011)


def test_a_walk_after_it_starts_from_where_it_ends():
    assert parse_sentence("steps back 1 m, then walks 1 m to the left").steps[1].args["target"] == (1, 1)
