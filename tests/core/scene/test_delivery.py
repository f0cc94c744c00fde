"""A delivery is seen in the take, and a sound makes everyone react."""

from dataclasses import replace

import numpy as np
import pytest

from core.base.errors import BadInput
from core.base.progress import finish
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import Y, angle_between
from core.body.skeleton import CHEST
from core.checks.checker import rehearse
from core.motion.base.delivery import LOOKS
from core.program.planning.planner import plan
from core.scene.staging.stage import opening_world, stage
from core.world.move import Action, Move
from core.world.set_files import find_set, read_set, set_from_stored, set_to_stored
from core.world.speech import estimate_speech
from grammars.vocabulary import ARKIT_SHAPES, DELIVERIES
from tests.scenes import make_scene

LINE = "Get out of my house."


def performed(actions, line=LINE, where="empty"):
    world = opening_world({who: build_body(find_look(who)) for who in ("sam", "maya")}, find_set(where))
    move = Move("sam", "maya", None, line, (Action(text=actions),) if actions else ())
    sentence = stage(move, world, {"sam": "Sam", "maya": "Maya"})
    speech = replace(move, delivery=sentence.delivery).speech() if line else None
    program = plan(sentence, speech_s=speech.end_s if speech else 0)
    performance, report = rehearse(program, "sam", world, speech, "maya")
    assert report.ok and not sentence.unsupported, (report.failed, sentence.unsupported)
    return performance


def test_a_delivery_sets_the_pace_of_the_words():
    assert set(LOOKS) == set(DELIVERIES)
    ends = [estimate_speech(LINE, (), each).end_s for each in ("shout", None, "whisper", "tearful")]
    assert np.diff(ends).min() > 0.07


def test_a_whisper_a_shout_and_tears_are_seen():
    plain, whisper, shout, tears = map(performed, ("", "whispers", "yelling", "fighting tears"))

    def most(move, shape):
        return move.face("sam")[:, ARKIT_SHAPES.index(shape)].max()

    def lean(move):
        return np.degrees(np.arcsin(-(move.clips["sam"].posed.turn(CHEST) @ -Y)[:, 2])).max()

    assert most(whisper, "jawOpen") < 0.8 * most(plain, "jawOpen") < 0.6 * most(shout, "jawOpen")
    assert most(shout, "browDownLeft") > 0.7 > 0.2 > most(plain, "browDownLeft")
    assert most(tears, "mouthFrownLeft") > 0.8 > 0.2 > most(plain, "mouthFrownLeft")
    assert lean(whisper) > lean(plain) + 4


def test_typed_actions_set_a_move_s_delivery_and_clear_it(tmp_path):
    with make_scene(tmp_path / "a.scene") as production:
        take = finish(production.block("Sam", "Hush.", "under his breath"))
        shown = take.to_json(production.scene.names)
        assert (shown["delivery"], shown["unsupported"]) == ("whisper", [])
        assert production.performance(take).speech.delivery == "whisper"
        scripted = replace(take, move=replace(take.move, actions=(Action(text="nods"),)))
        assert scripted.actions_text({}) == "whispering, nods"
        assert finish(production.write("Hush.", "nods")).move.delivery is None


def test_everyone_looks_towards_a_sound_and_starts_at_a_shot():
    quiet, knock, shot = (
        performed(text, "", "cafe") for text in ("pauses for 1.5 seconds", "hears a knock", "hears a shot")
    )
    (goal,) = (each for each in knock.goals if each.kind == "sound")
    assert (goal.subject, goal.thing, knock.seconds) == ("knock", "door", pytest.approx(1.5, abs=0.1))
    for who in ("sam", "maya"):

        def off(move, who=who):
            posed = move.clips[who].posed
            way = np.add(move.start.set.thing("door").position, [0, 0, 1.3]) - posed.place("head")
            return np.degrees(angle_between(posed.turn("eye.L") @ -Y, way)).min()

        def shrug(move, who=who):
            posed = move.clips[who].posed
            return (posed.place("upperarm01.L") - posed.place(CHEST))[:, 2].max()

        assert off(knock) < max(off(quiet) - 20, 15)
        assert shrug(shot) > shrug(knock) + 0.005


def test_a_set_s_file_can_ask_for_rain(tmp_path):
    (file := tmp_path / "yard.toml").write_text('weather = "Rain"')
    assert set_from_stored(set_to_stored(read_set(file))).weather == "rain"
    file.write_text('weather = "hail"')
    with pytest.raises(BadInput, match="unknown weather 'hail'"):
        read_set(file)
