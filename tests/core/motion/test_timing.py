"""The line among the beats, and a move that begins before the last is over."""

from dataclasses import replace

import numpy as np
import pytest

from core.body.rotations import length
from core.checks.checker import rehearse
from core.motion.overlap import Carryover
from core.motion.timing import time_move
from core.scene.staging.stage import opening_world
from core.world.performance import Performance
from core.world.serialize import pack, unpack
from core.world.set_files import find_set
from core.world.speech import estimate_speech
from core.world.world import LONE, World
from tests.rehearsal import body, passing, program, shape

LINE = "I thought you would like to know."


def timed(*beats, line=LINE):
    return time_move({LONE: program(*beats)}, estimate_speech(line), Carryover(World.of_one(body()), None))


def room(name="cafe"):
    world = opening_world({"a": body("sam"), "b": body("maya")}, find_set(name))
    return replace(world, people={who: replace(each, name=who.upper()) for who, each in world.people.items()})


def answer(before, who, *beats, line=LINE):
    world = before.handoff.world if before.handoff else before.end
    return rehearse(
        program(*beats), who, world, estimate_speech(line), "b" if who == "a" else "a", before=before
    )


def test_a_line_waits_for_the_beats_before_its_say_and_is_never_slowed():
    plain, late = timed("gesture name=nod"), timed("gesture name=nod", "pause", "say", "gesture name=shrug")
    nod, pause, _, shrug = late.spans[LONE]
    assert plain.speech.start_s < 0.25 and (pause.end - pause.start) / 24 == pytest.approx(0.8, abs=0.05)
    assert nod.end < pause.end <= late.speech.start_s * 24 < late.speech.end_s * 24 <= shrug.start + 1
    assert late.speech.end_s - late.speech.start_s == pytest.approx(plain.speech.end_s - plain.speech.start_s)
    assert late.handoff > shrug.end


def test_a_pause_inside_a_line_shuts_the_mouth():
    performance = passing("say words=2", "pause 48", "say words=1", line=LINE)
    words = performance.speech.words
    assert [each.text for each in words] == LINE.split() and performance.speech.breaks == (2,)
    assert 2 < words[2].start_s - words[1].end_s < 2.3
    jaw, silence = (
        shape(performance, "jawOpen"),
        slice(round(words[1].end_s * 24) + 4, round(words[2].start_s * 24) - 3),
    )
    assert np.ptp(jaw[silence]) < 0.01 and jaw[silence.stop :].max() > 0.2
    assert "has no words to say" in passing("say", "idle").warnings[0]


def test_standing_still_lasts_for_the_whole_line():
    still, free = (timed(f"idle still={flag} 12") for flag in ("true", "false"))
    ((start, end),) = still.actors[LONE].sheet.still
    assert start == 0 and end > still.speech.end_s * 24 and free.actors[LONE].sheet.still == []
    assert timed("idle still=true 12", "pause", "say").actors[LONE].sheet.still == [(0, 12)]


def test_an_errand_goes_on_under_the_next_lines_and_the_last_move_finishes_it():
    errand = passing("pick_up target=cup", world=room(), who="a", to="b", line="Wait there.")
    errand = unpack(pack(errand), Performance)
    reply, replied = answer(errand, "b", "say")
    again, report = answer(reply, "a", "gesture name=nod", line="Found it.")
    assert replied.ok and report.ok and again.carried["a"] > again.speech.end_s * 24
    moves = [errand.before(reply.start.time_s), reply.before(again.start.time_s), again]
    assert reply.start.time_s + reply.speech.start_s - errand.speech.end_s < 0.5
    walked = np.concatenate([each.clips["a"].rotations for each in moves])
    assert np.array_equal(walked[: errand.frames], errand.clips["a"].rotations)
    cup = np.concatenate([each.things["cup"] for each in moves])
    assert (
        np.array_equal(cup[: errand.frames], errand.things["cup"])
        and np.abs(np.diff(cup, axis=0)).max() < 0.1
    )
    for who in "ab":
        heads = np.concatenate([each.clips[who].posed.place("head") for each in moves])
        assert length(np.diff(heads, n=2, axis=0)).max() < 0.02
    assert (
        list(again.end.people["a"].holding.values()) == ["cup"] and again.spans[0].start >= again.carried["a"]
    )
    joins_in = {"a": program("gesture name=nod")}
    assert rehearse(program("idle"), "b", errand.handoff.world, others=joins_in, before=errand)[1].errors
    assert "last move is using" in answer(errand, "b", "shake_hands target=A")[1].errors[0].message


def test_whoever_walks_into_an_errand_under_way_fails_the_check():
    errand = passing(
        "idle 48", "step dir=back distance=1.5", world=room("empty"), who="a", to="b", line="Oh."
    )
    x, y, _ = errand.start.people["b"].to_own([*errand.start.people["a"].place, 0])
    beat = f"walk_to target={x:.2f},{y:.2f}"
    assert "contacts" in answer(errand, "b", beat)[1].failed
    assert rehearse(program(beat), "b", errand.end)[1].ok


def test_someone_who_leaves_is_seen_and_the_door_shuts_under_the_next_line():
    leaving = passing("exit", world=room(), who="a", to="b", line="Goodbye.")
    reply, report = answer(leaving, "b", "say")
    assert report.ok and "a" in reply.on_stage and not reply.end.people["a"].present
    assert leaving.before(reply.start.time_s).end.people["a"].present
    door = reply.things["door"]
    assert np.ptp(door, axis=0).max() > 0.3 and np.allclose(door[-1], door[0], atol=1e-3)


@pytest.mark.parametrize("dash", ["—", "--", " -", "–”"])
def test_a_line_that_ends_in_a_dash_is_cut_off(dash):
    cut = passing("say", world=room("empty"), who="a", to="b", line=f"All I meant was{dash}")
    reply, report = answer(cut, "b", "say", line="No.")
    assert report.ok and -0.12 < reply.start.time_s + reply.speech.start_s - cut.speech.end_s < 0


def test_someone_who_speaks_during_their_own_errand_can_be_cut_off_too():
    errand = passing("idle 150", world=room("empty"), who="a", to="b", line="Oh.")
    cut, _ = answer(
        answer(errand, "b", "say", line="Yes?")[0], "a", "say", "express keys=sad:1 @0", line="I—"
    )
    assert cut.handoff.frame < cut.speech.end_s * 24 < cut.carried["a"]
