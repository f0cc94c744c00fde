"""Cuts, fades, dissolves, unseen speakers and dual dialogue, as the camera and the exports have them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from core.body.build import build_body
from core.body.lookbook import find_look
from core.world.performance import Line
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from render import Studio, View, plan_shots
from render.camera import aim
from render.export.cloth_bones import ClothBones
from render.export.reel import splice
from render.film.cues import srt_blocks
from render.film.footage import Filming, Footage
from render.film.shooting import Shoot
from render.formats import write
from render.people.figure import dress
from render.storyboard.panels import board_of
from render.voices.pacing import paced_frames
from tests.render.export import scenes
from tests.render.export.glb_reader import Glb
from tests.render.export.scenes import FPS, FRAMES, NAMES

SIZE = (128, 72)


@pytest.fixture(scope="module")
def move():
    return scenes.compiled("say", "I never said that you could have it, did I?")[0]


def without(move, *people):
    """With them outside."""
    world = move.start
    for who in people:
        world = world.with_person(who, replace(world.people[who], present=False))
    return replace(move, start=world, end=world)


def in_picture(move, shots):
    camera = aim(move, View(shots=shots), SIZE)
    heads = {who: move.clips[who].posed.place("head") for who in move.on_stage}
    return [{who for who in heads if camera.project(n, heads[who][n])} for n in range(move.frames)]


def test_no_shot_runs_across_a_cut_and_the_next_is_wider_than_its_people_need(move):
    short = move.before(move.start.time_s + 1)
    (opening,), (held, *_), _ = plan_shots([short, move, move])
    _, (after_cut, *_), _ = plan_shots([short, replace(move, transition="cut"), move])
    assert held.continues and not after_cut.continues and after_cut.kind == "wide"
    spans = [
        each.lens * np.linalg.norm(np.subtract(each.places, each.targets)) for each in (opening, after_cut)
    ]
    assert spans[1] > 1.1 * spans[0]


def test_whoever_speaks_off_screen_is_in_no_frame_and_both_are_in_dual_dialogue(move):
    short, off = move.before(move.start.time_s + 1), replace(move, unseen="off")
    dual = replace(move, alongside=(Line("b", estimate_speech("You did!")),))
    _, alone, both = plan_shots([short, off, dual])
    assert all(each == {"b"} for each in in_picture(off, alone))
    assert all(each == {"a", "b"} for each in in_picture(dual, both))
    (empty,) = plan_shots([lone := without(off, "b")])
    assert not any(in_picture(lone, empty))


def test_subtitles_mark_who_is_unseen_and_hold_both_of_two_speakers(move):
    dual = replace(move, unseen="over", alongside=(Line("b", estimate_speech("You did!")),))
    (panel,) = board_of(Footage([dual], NAMES), 16 / 9).panels
    assert [name for name, _ in panel.lines] == ["MAYA (at once)", "SAM (V.O.) (at once)"]
    together, rest = (block.split("\n")[2:-2] for block in srt_blocks([dual]))
    assert (
        together[0] == "- You did!" and together[1].startswith("- <i>I never said") and rest == together[1:]
    )


def test_an_empty_set_is_drawn_and_keeps_pace_with_a_voice(move):
    nobody = without(replace(move, unseen="over"), "a", "b")
    assert paced_frames(nobody, estimate_speech(f"Well, {move.speech.line}"))[-1] > move.frames
    furnished = replace(nobody, start=replace(nobody.start, set=find_set("park")))
    with Studio() as studio:
        for each in (nobody, furnished):
            *_, picture = studio.frames(each, [0, 1, 2], SIZE)
            assert each.on_stage == [] and picture.std() > 5


class Greys:
    """Draws each move in the grey that its heading names."""

    def frames(self, move, frames, size, view, cancel):
        yield from (np.full((*size[::-1], 3), int(move.heading), np.uint8) for _ in frames)


def test_fades_and_dissolves_take_a_second(move, tmp_path):
    moves = [
        replace(move, transition="fade", heading="200"),
        replace(move, transition="dissolve", heading="100", fades_out=True),
    ]

    def shoot(**options):
        return Shoot(Greys(), Footage(moves, NAMES), Filming(SIZE, silent=True, **options), id, id, None)

    greys = [int(each[0, 0, 0]) for each in shoot()._pictures(range(2 * move.frames), SIZE)]
    first, second = greys[: move.frames], greys[move.frames :]
    assert (first[0], first[12], first[24], first[-1]) == (0, 100, 200, 200)
    assert second[0] > 190 > second[12] > 110 > second[23] > second[24] == 100
    assert (second[-25], second[-13], second[-1]) == (100, 50, 0)
    shoot(at_s=move.seconds + 0.5).write(tmp_path / "still.png", False)
    assert Image.open(tmp_path / "still.png").getpixel((0, 0))[0] == second[12]


def test_in_a_glb_nobody_slides_across_a_cut(tmp_path):
    later = replace(scenes.move(2, a="sam"), transition="dissolve", heading="EXT. PARK")
    glb = Glb(write([scenes.move(1, a="sam"), later], NAMES, tmp_path / "cut.glb")[0])
    times, places = glb.times * FPS, glb.array(glb.animation["samplers"][0]["output"])
    assert FRAMES - 0.1 < times[FRAMES] < times[FRAMES + 1] == pytest.approx(FRAMES)
    assert (places[FRAMES] == places[FRAMES - 1]).all() and np.abs(
        places[FRAMES + 1] - places[FRAMES]
    ).max() > 1
    assert glb.json["scenes"][0]["extras"]["transitions"] == [
        {"time": FRAMES / FPS, "text": "Dissolve to: EXT. PARK"}
    ]


def test_cloth_does_not_swing_across_a_cut():
    look = find_look("sam", "toy").but(clothes=[{"kind": "skirt", "colour": "#884444"}])
    moves = [scenes.move(1, a=look), replace(scenes.move(2, a=look), transition="cut")]

    def swung(moves):
        (role,) = splice(moves, NAMES).roles
        cloth = ClothBones(dress(build_body(look)), role.body)
        return np.concatenate([cloth.swing(each, np.eye(3))[0] for each in role.stretches()])

    alone, uncut = swung(moves[1:]), swung([moves[0], replace(moves[1], transition=None)])
    assert np.allclose(swung(moves)[FRAMES:], alone, atol=1e-6)
    assert not np.allclose(uncut[FRAMES:], alone, atol=1e-3)
    whole = replace(moves[0], clips={"a": moves[0].clips["a"].then(moves[1].clips["a"])})
    assert np.allclose(uncut, swung([whole]), atol=1e-9)
