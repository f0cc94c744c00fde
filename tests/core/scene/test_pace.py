"""The timing of a whole scene: lines among actions, what others do meanwhile, and moves that overlap."""

from itertools import pairwise

import pytest

from core.base.progress import finish
from core.checks.checker import CHECKS
from core.checks.report import Finding
from core.program.english.parse import parse_sentence
from core.scene.script import read_script
from core.scene.staging.doers import shared_out
from core.world.move import Action
from director.playback.playlist import Playlist
from tests.scenes import make_scene, move, moves, reopen

SCRIPT = """SAM: (crouches) I thought (beat) you were going to—
MAYA: (shrugs) No.
[A long silence.]
SAM: (standing up) It has begun to rain. (He nods.)
MAYA: (doesn't move) Has it?
Meanwhile, Sam waves.
"""


def verbs(take):
    return [beat.verb for beat in take.program.beats if beat.verb != "express"]


def plays_as_its_takes_say(production):
    takes, clips, clock_s = moves(production), production.performances(), 0.0
    for take, clip in zip(takes, clips, strict=True):
        assert take.start_s == pytest.approx(clock_s)
        assert take.speech_s[0] == pytest.approx(clock_s + clip.speech.start_s)
        clock_s += clip.seconds
    assert clock_s == pytest.approx(max(take.end_s for take in takes))
    assert [each.frames for each in Playlist.of_takes(production, takes).spools] == [
        each.frames for each in clips
    ]


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("beat", 0.8),
        ("hesitates", 0.8),
        ("A long silence.", 3),
        ("a long pause", 3),
        ("pauses for 5 seconds", 5),
    ],
)
def test_a_pause_is_as_long_as_it_is_said_to_be(text, seconds):
    assert [(step.verb, step.seconds) for step in parse_sentence(text).steps] == [("pause", seconds)]


def test_the_ways_to_say_that_someone_keeps_still():
    for text in (
        "stands still",
        "freezes",
        "doesn't move a muscle",
        "keeps very still",
        "stands stock-still",
    ):
        sentence = parse_sentence(text)
        assert [step.args for step in sentence.steps] == [{"still": True}] and not sentence.unsupported, text
    assert not any(step.args for text in ("waits", "is still waiting") for step in parse_sentence(text).steps)


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("waves while Maya sits", {"s": "waves", "m": "sits"}),
        ("as Maya and Jo leave", {"s": "", "m": "leave", "j": "leave"}),
        ("Sam and Maya sit down.", {"s": "sit down.", "m": "sit down"}),
        ("bows, and everyone claps", {"s": "bows", "m": "claps", "j": "claps"}),
        *(
            (each, {"s": each})
            for each in ("waves, then Maya sits", "turns to Jo and Maya, smiling", "Sam nods")
        ),
    ],
)
def test_an_action_is_shared_out_among_its_subjects(text, shares):
    assert shared_out(text, "s", {"s": "Sam", "m": "Maya", "j": "Jo"}, "smj") == shares


def test_a_script_is_played_in_the_order_in_which_it_is_written(path):
    with make_scene(path, (), script=read_script(SCRIPT)) as production:
        finish(production.run())
        first, cuts_in, third, last = takes = moves(production)
        assert not any(take.sentence.unsupported for take in takes)
        assert verbs(first) == ["crouch", "say", "pause", "say"]
        assert production.performance(first).spans[0].end <= first.speech_s[0] * 24
        assert cuts_in.speech_s[0] < first.speech_s[1]
        assert 3 < third.speech_s[0] - cuts_in.speech_s[1] < 3.6
        stand, nod = (
            each for each in production.performance(third).spans if each.verb in ("stand", "gesture")
        )
        assert stand.end / 24 > third.speech_s[0] - third.start_s
        assert third.speech_s[1] - 0.05 <= third.start_s + nod.start / 24 < third.end_s <= last.start_s
        (sam,) = last.to_json(production.scene.names)["others"]
        assert (sam["who"], sam["actions"], sam["program"]["beats"][0]["verb"]) == (
            "Sam",
            ["waves"],
            "gesture",
        )
        plays_as_its_takes_say(production)

        edit = first.ordered_text(production.scene.names).replace("crouches", "kneels")
        assert verbs(finish(production.write(first.move.line, edit, take=first))) == [
            "kneel",
            *verbs(first)[1:],
        ]
        plays_as_its_takes_say(production)


def test_an_errand_survives_rerolling_revising_branching_and_reopening(path):
    with make_scene(path, ("Sam", "Maya:upbeat"), set_name="cafe") as production:
        production.scripted.planned = [{"actions": (Action("sit_on", thing="chair"),)}]
        errand = move(production)
        assert errand.stirred == {"c2": {"happy": 0.6, "neutral": 0.4}}
        finish(production.propose())
        reply = finish(production.reroll())
        assert reply.start_s == finish(production.twin()).start_s < reply.speech_s[1] < errand.end_s
        production.accept()
        finish(production.run(2))
        assert all(later.speech_s[0] - each.speech_s[1] < 0.6 for each, later in pairwise(moves(production)))
        finish(
            production.write(
                "One moment, while I find somewhere to put myself.", take=errand, actions="sits down"
            )
        )
        plays_as_its_takes_say(production)
        production.branch_from(2)
    with reopen(path) as production:
        plays_as_its_takes_say(production)
        assert production.performances()[-1].clips["c1"].posed.place("root")[-1, 2] < 0.7
        finish(production.recast("Maya", "woman"))
        assert move(production).start_s == moves(production)[-2].end_s


def test_a_move_that_fails_during_the_last_errand_waits_for_its_end(path):
    with make_scene(path, set_name="cafe") as production:
        finish(production.block("Sam", "Here.", "picks up the cup", "Maya"))
        errand = production.accept()
        take = finish(production.block("Maya", "Deal.", "shakes hands with Sam", "Sam"))
        assert take.report.ok and take.start_s == errand.end_s


def test_others_act_in_the_same_move_and_may_leave(path):
    with make_scene(path, ("Sam", "Maya", "Jo=woman"), set_name="cafe") as production:
        (take,) = production.direct("Sam and Maya sit down.").takes
        people = production.performance(take).end.people
        assert len({people[who].support for who in ("c1", "c2")} - {"floor"}) == 2
        take = finish(production.write("Go.", "nods as Jo leaves and Maya swims", who="Sam"))
        assert [each.who for each in take.others] == ["c3"] and take.sentence.unsupported[0].startswith(
            "Maya swims"
        )
        production.accept()
        assert (production.scene.outside, production.scene.waiting) == (("c3",), ("c2",))


def test_the_others_are_checked_and_what_they_fail_at_is_given_up_first(production, monkeypatch):
    def jumpy(subject):
        return Finding(float(any(span.verb == "jump" for span in subject.spans)), 0.5, "cm")

    monkeypatch.setitem(CHECKS, "airborne", jumpy)
    take = finish(production.write("Look.", "waves while Maya jumps"))
    assert {each.report.failed["airborne"].who for each in production.takes()[:-1]} == {"c2"}
    assert (take.report.ok, take.others, verbs(take)) == (True, (), ["gesture"])
    assert take.sentence.unsupported[0].startswith("Maya jumps")
