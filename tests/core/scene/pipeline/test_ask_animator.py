from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from core.base.progress import finish
from core.body.lookbook import looks
from core.models.messages.requests import Token
from core.models.weights.adapters import Adapter, lesson
from core.models.weights.profiles import find_profile
from core.scene.pipeline import standalone
from core.scene.record.events import Began
from core.world.move import Action
from grammars.shorthand import MOVEMENTS, OPTIONS
from grammars.vocabulary import GESTURES
from tests.scripted import ScriptedModels

WORDS = "gyrates backwards opens the door stops smiling runs a hand along shelf"
ADAPTER = Adapter(Path(), "", frozenset(MOVEMENTS), frozenset(GESTURES), frozenset(WORDS.split()))
PLAYER = replace(ADAPTER, verbs=frozenset(OPTIONS), plays_scenes=True)


def propose(production, *kinds, adapter=ADAPTER, sketches=(), on_event=None):
    production.scripted.adapter, production.scripted.sketches = adapter, list(sketches)
    production.scripted.planned = [{"actions": tuple(map(Action, kinds))}]
    return finish(production.propose(), on_event)


def test_the_animator_streams_its_beats_greedily_and_samples_them_on_a_reroll(production):
    events = []
    take = propose(production, "wave", sketches=["gesture name=wave side=L"], on_event=events.append)
    again = finish(production.reroll(body_only=True), (rerolled := []).append)
    assert rerolled[0] == Began(take.who)
    assert Token(0, "gesture name=wave side=L", field="program") in events
    assert (take.program_by, again.program_by, take.program.beats[0].args["side"]) == ("model", "model", "L")
    assert production.scripted.asked == [("waves", ()), ("waves", (take.seed, 1))]
    assert take.program.plan.startswith(("neutral", "sad")) and take.moods["sad"] == 0.2


def test_the_line_and_its_pauses_go_back_among_the_beats_of_an_animator_that_knows_neither(production):
    production.scripted.adapter = ADAPTER
    production.scripted.sketches = ["gesture name=wave side=L\ngesture name=nod"]
    take = finish(production.write("Hello.", "waves, then pauses, then speaks, then nods"))
    assert (take.program_by, production.scripted.asked) == ("model", [("waves, then nods", ())])
    wave, pause, say, nod, *_ = take.program.beats
    assert (wave.args["side"], pause.after, say.after, nod.after) == ("L", wave.id, pause.id, say.id)
    assert (pause.verb, say.verb) == ("pause", "say")


def test_an_animator_that_plays_scenes_writes_names_and_the_line_and_an_older_one_is_not_asked(production):
    production.scripted.adapter = ADAPTER
    assert finish(production.write("Deal.", "shakes hands with Maya")).program_by == "guided"
    production.scripted.adapter = PLAYER
    production.scripted.sketches = ["shake_hands target=tom", "shake_hands target=maya\nsay"]
    take = finish(production.write("Deal.", "shakes hands with Maya, then speaks"))
    assert [english for english, _ in production.scripted.asked] == [f"vary: {take.sentence.english}"] * 2
    assert (take.program_by, take.report.ok) == ("model", True)
    assert [each.verb for each in take.program.beats[:2]] == ["shake_hands", "say"]


def test_it_places_what_nobody_directed_and_a_reroll_looks_unlike_the_last_take(production):
    first, second = "gesture name=wave side=L amount=1\nsay", "gesture name=wave side=R amount=0.6"
    take = propose(production, "wave", adapter=PLAYER, sketches=[first, first, second])
    wave, say, *_ = take.program.beats
    assert (take.program_by, say.verb, say.after) == ("model", "say", wave.id)
    again = finish(production.reroll(body_only=True))
    assert (again.program_by, again.program.beats[0].args["side"]) == ("model", "R")
    assert [english for english, _ in production.scripted.asked] == ["improvise: waves"] * 3


def test_a_reroll_that_reads_the_same_every_time_is_done_with_the_other_hand(production):
    propose(production, "wave", adapter=PLAYER, sketches=["gesture name=wave side=L\nsay"] * 4)
    again = finish(production.reroll(body_only=True))
    assert (again.program_by, again.program.beats[0].args["side"]) == ("model", "R")


def test_it_may_not_change_an_order_that_was_typed(production):
    production.scripted.adapter = PLAYER
    production.scripted.sketches = ["gesture name=nod\ngesture name=wave"] * 3
    take = finish(production.write("Hello.", "waves, then nods"))
    assert (take.program_by, take.program.beats[0].args["name"]) == ("guided", "wave")


@pytest.mark.parametrize("lacking", [{"gestures": frozenset({"nod"})}, {"verbs": frozenset({"walk"})}])
def test_what_it_was_not_trained_on_is_guided(production, lacking):
    take = propose(production, "wave", adapter=replace(ADAPTER, **lacking))
    assert (take.program_by, production.scripted.asked) == ("guided", [])


@pytest.mark.parametrize("sketch", ["gesture name=nod", "gesture name=wave\nwalk distance=3", "wave"])
def test_a_sketch_that_strays_from_the_staging_is_not_used(production, sketch):
    take = propose(production, "wave", sketches=[sketch])
    assert (take.program_by, take.program.beats[0].args["name"]) == ("guided", "wave")


def test_what_a_director_taught_it_is_used_although_it_strays(production):
    sketch = "gesture name=wave\njump"
    take = propose(
        production,
        "wave",
        adapter=replace(ADAPTER, taught=frozenset({lesson("waves", sketch)})),
        sketches=[sketch],
    )
    assert (take.program_by, take.program.beats[1].verb) == ("model", "jump")


def test_a_program_that_fails_a_check_is_kept_as_rejected(production, fail_when):
    fail_when(lambda program: program.beats[0].args.get("amount") == 0.51)
    propose(production, "wave", sketches=["gesture name=wave amount=0.51"])
    assert [(each.program_by, each.status) for each in production.takes()] == [
        ("model", "rejected"),
        ("guided", "pending"),
    ]


def test_an_animator_of_whole_programs_hears_the_lines_and_may_be_rejected(production):
    production.scripted.writes_programs = True
    good = propose(production, "nod", sketches=["sad at 1: gesture\nstyle\ngesture name=nod"])
    (brief,) = production.scripted.asked
    assert (good.program_by, good.program.plan, brief.lines) == (
        "model",
        "sad at 1: gesture",
        (f'[s1 I] "{good.move.line}" (nods)',),
    )
    assert propose(production, "nod", sketches=["neutral\ngesture name=nod +b5"]).program_by == "guided"
    assert production.takes()[-2].text.endswith("+b5")


@pytest.mark.parametrize(
    ("text", "by", "is_done"),
    [
        ("spins", "model", True),
        ("gyrates", "model", True),
        ("levitates", "guided", False),
        ("jumps 2 m high", "guided", False),
        ("stops smiling", "guided", False),
        ("opens the door", "guided", False),
        ("runs a hand along the shelf", "guided", False),
        ("waves, then gyrates", "guided", False),
    ],
)
def test_a_persons_words_go_to_the_animator_unless_it_would_only_pretend(text, by, is_done):
    with closing(ScriptedModels()) as models:
        models.adapter, models.sketches = ADAPTER, ["turn deg=360"]
        take, _ = finish(standalone.animate(text, looks()["sam"], find_profile(), models=lambda _: models))
    assert (take.program_by, not take.sentence.unsupported) == (by, is_done)


def test_the_animator_keeps_the_lengths_that_were_given():
    with closing(ScriptedModels()) as models:
        models.adapter, models.sketches = ADAPTER, ["walk distance=1.5"]
        job = standalone.animate("walks 5 ft 6 in", looks()["sam"], find_profile(), models=lambda _: models)
        take, _ = finish(job)
    assert (take.program_by, take.program.beats[0].args["distance"]) == ("model", 1.68)
