"""Sound effects are found on the right frames, and are mixed under the voices."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from core.world.movables import opening
from core.world.set_files import ThingForm, find_set, with_thing
from grammars.vocabulary import SOUNDS
from render.sound.acoustics import Voiced
from render.sound.ambience import Ambience, room_tone
from render.sound.foley import CHORDS, FLOORS, MATERIALS, RECIPES, Hit
from render.sound.sampling import RATE
from render.sound.soundtrack import CEILING, FULL_SCALE, Soundtrack, sound_of
from render.sound.spot_effects import SPOT_EFFECTS
from render.sound.spotting import flooring_at, hits_of
from render.sound.synthesis import band, gain, layered, noise, rms
from tests.render.test_shots import world
from tests.render.voices.landing import conversation


@cache
def acted(beats, line="", *more):
    start = world()
    start = replace(start, set=with_thing(start.set, ThingForm(kind="guitar", at=[-0.7, 0.8])))
    return conversation(start, (f"neutral\n{beats}", line), *more)


def frames_of(move, name):
    return [round(hit.at_s * move.fps) for hit in hits_of(move) if hit.name == name]


def db(sound):
    return 20 * np.log10(rms(sound) + 1e-12)


def mixed(*parts, effects=True):
    soundtrack = Soundtrack(effects)
    return [soundtrack.mix(move, voices) / FULL_SCALE for move, voices in parts]


def line(level_db, unseen=None):
    """A second of noise that stands in for speech, from 0.4 s."""
    return Voiced(layered((0.4, gain(level_db) * noise(np.random.default_rng(0), 1, 100, 6000))), unseen)


def test_a_footstep_is_heard_on_each_frame_at_which_a_foot_lands():
    (move,) = acted("walk distance=1.5")
    move = replace(move, clips={"c0": move.clips["c0"]})
    heels = np.array([move.clips["c0"].posed.spot(f"heel.{side}")[:, 2] for side in "LR"])
    landings = np.flatnonzero(((heels[:, :-1] > 0.004) & (heels[:, 1:] <= 0.004)).any(axis=0)) + 1
    steps = frames_of(move, "footstep")
    assert len(steps) == len(landings) >= 3 and np.abs(steps - landings).max() <= 1
    loudness = np.abs(mixed((move, ()))[0]).reshape(move.frames, -1).max(axis=1)
    assert all(loudness[frame] > 2 * loudness[frame - 1] for frame in steps)
    assert frames_of(acted("sound name=phone")[0], "footstep") == []


def test_the_floor_is_what_lies_underfoot():
    porch, spots = find_set("porch"), np.array([[-2, 0.7, 0], [0.3, 2, 0], [0.3, -4, 0], [3, -4, 0]])
    assert [flooring_at(porch, spot) for spot in spots] == ["boards", "carpet", "paving", "grass"]


def test_a_door_is_shut_or_slammed_as_it_meets_its_frame():
    (move,) = acted("open target=door\nclose target=door\nopen target=door\nclose target=door amount=1")
    door = move.start.set.thing("door")
    is_open = np.array([opening(door, {"door": tuple(pose)}) > 1e-3 for pose in move.things["door"]])
    changes = (np.flatnonzero(np.diff(is_open)) + 1).tolist()
    heard = [(hit.name, round(hit.at_s * 24)) for hit in hits_of(move) if hit.name != "footstep"]
    assert heard == list(zip(("unlatch", "shut", "unlatch", "slam"), changes, strict=True))


def test_a_thing_is_heard_when_it_is_put_down_or_lands_and_not_while_it_is_held():
    (move,) = acted("pick_up target=cup\nidle 12\nput_down\npick_up target=cup\nstep\ndrop")
    heights = move.things["cup"][:, 2]
    put, dropped, *_ = (hit for hit in hits_of(move) if hit.name == "set_down")
    first, second = (round(each.at_s * 24) for each in (put, dropped))
    assert heights[first - 2] > heights[first] == heights[first + 3]
    assert heights[second + 1] < 0.1 < heights[second - 2]
    assert put.material == "china" and dropped.strength > put.strength


def test_a_blow_that_lands_under_the_next_line_is_heard_there():
    first, second = acted("slap target=C1", "No!", ("neutral\nsay", "Wait."))
    (blow,) = (each for each in second.played_goals if each.kind == "meet")
    assert (frames_of(first, "slap"), frames_of(second, "slap")) == ([], [blow.first])


def test_a_fall_a_clap_and_a_guitar():
    (move,) = acted("gesture name=clap times=3\nplay target=guitar 36\nput_down\nfall")
    (fall,), heights = frames_of(move, "thump"), move.clips["c0"].posed.place("root")[:, 2]
    assert heights[fall] < 0.3 < heights[fall - 8]
    assert len(frames_of(move, "slap")) == 4 and len(frames_of(move, "strum")) >= 4


def test_every_sound_is_made_and_begins_and_ends_in_silence():
    assert set(SPOT_EFFECTS) == set(SOUNDS)
    materials = {"footstep": FLOORS, "set_down": MATERIALS, "strum": CHORDS}
    hits = [Hit(name, 0, 1, each, 0.5) for name in RECIPES for each in materials.get(name, ("wood",))]
    hits += [Hit(name, 0, seconds=each.seconds, is_called=True) for name, each in SOUNDS.items()]
    for hit in hits:
        sound = np.abs(sound_of(hit, np.random.default_rng(0)))
        assert gain(-40) < sound.max() < gain(-3) and sound[[0, -1]].max() < 0.02 * sound.max(), hit


def test_a_ringing_phone_rings_on_and_gives_way_to_a_whisper_and_nothing_clips():
    rings, next_ = acted("sound name=phone")[0], acted("idle 40")[0]
    during = slice(RATE // 2, RATE)
    alone = mixed((rings, ()), (next_, ()))[1][during]
    both, whisper = (mixed((first, ()), (next_, [line(-30)]))[1][during] for first in (rings, next_))
    assert db(alone) > -36 and db(both - whisper) < db(whisper) - 11
    assert np.abs(mixed((rings, [line(0), line(0)]))[0]).max() <= CEILING + 1e-4
    assert not mixed((rings, ()), effects=False)[0].any()


def test_a_voice_off_is_dull_and_a_voice_over_is_dry():
    (move,) = acted("idle 40")
    (bed,) = mixed((move, ()))
    here, off, over = (mixed((move, [line(-18, each)]))[0] - bed for each in (None, "off", "over"))
    after = slice(round(1.42 * RATE), round(1.5 * RATE))
    assert db(band(off, 3000)) < db(band(here, 3000)) - 12 and db(off) < db(here) - 4
    assert db(over[after]) < db(here[after]) - 20 < db(off[after])


def test_the_room_tone_is_cut_faded_and_dissolved_with_the_picture():
    (dry,) = acted("idle 60")
    wet = replace(dry, start=replace(dry.start, set=replace(dry.start.set, weather="rain")))
    cut, dissolve = (mixed((wet, ()), (replace(dry, transition=each), ()))[1] for each in ("cut", "dissolve"))
    (rain,), (room,) = mixed((wet, ())), mixed((dry, ()))
    early = slice(RATE // 20, RATE // 4)
    assert db(cut[early]) < db(room) + 3 < db(dissolve[early]) < db(rain)
    (faded,) = mixed((replace(wet, transition="fade", fades_out=True), ()))
    assert max(db(faded[: RATE // 10]), db(faded[-RATE // 10 :])) < db(faded[RATE : -RATE - 1000]) - 18


@pytest.mark.parametrize("name", ["kitchen", "park"])
def test_a_set_has_its_own_tone_by_day_by_night_and_in_rain(name):
    sets = find_set(name, "day"), find_set(name, "night"), replace(find_set(name, "day"), weather="rain")
    day, night, rain = (room_tone(Ambience.of(each), 0, 5 * RATE) for each in sets)
    assert -62 < db(night) < db(day) < db(rain) - 4 < -42
    assert (db(band(rain, 4000)) < db(rain) - 12) == (name == "kitchen")
    assert Ambience.of(find_set("empty")) is None
