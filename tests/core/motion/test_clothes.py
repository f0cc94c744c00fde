"""Putting on, taking off and adjusting. `benchmarks/clothes.py` tries each wording in furnished rooms."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest

from benchmarks.clothes import CASES, KINDS, NAMES, tried
from core.base.errors import BadInput
from core.body.build import build_body
from core.body.lookbook import find_look
from core.body.rotations import length
from core.body.wardrobe import Outfit
from core.scene.staging.placing import Position, opened, require_possible
from core.scene.staging.stage import stage
from core.world.move import Action, Move
from core.world.pockets import is_pocketed, pocket_of
from core.world.set_files import ThingForm, with_thing
from core.world.things import Set
from core.world.worn import dressed, is_worn, looks_of, matched
from render.export.reel import in_costume, splice
from render.voices.retime import lingering

PROPS = {**KINDS, "old_anorak": "coat", "glass": "glass"}
FORMS = (ThingForm(kind=kind, name=name, at=[0.5 * n - 2, 2]) for n, (name, kind) in enumerate(PROPS.items()))
STAGE = reduce(with_thing, FORMS, Set())
SAM = find_look("sam")


def world_with(**positions):
    bodies = {who: build_body(find_look(name.lower())) for who, name in NAMES.items()}
    world = opened(bodies, matched(STAGE, SAM, positions.get("a", Position()).wearing), positions)
    return replace(world, people={who: replace(each, name=NAMES[who]) for who, each in world.people.items()})


def having(**what):
    return world_with(a=Position(anywhere=True, **what))


def staged(english, world):
    return stage(Move("a", None, None, "", (Action(text=english),)), world, NAMES)


def performed(english, world):
    sentence, performance, report = tried(english, world)
    assert report.ok and not sentence.unsupported, (sentence.unsupported, report.errors, report.failed)
    return performance


@cache
def anorak_off():
    return performed("takes off the old anorak", having(wearing=("old_anorak",)))


@pytest.mark.parametrize("case", CASES)
def test_each_wording_is_read_and_said_back_as_it_is(case):
    english, name, wearer = CASES[case]
    has = {"wearing" if wearer else "holding": (name,)} if name else {}
    sentence = staged(english, world_with(**{wearer or "a": Position(anywhere=True, **has)}))
    assert (sentence.english, sentence.unsupported) == (english, ())


@pytest.mark.parametrize(
    ("english", "verbs", "why"),
    [
        ("takes her hat off, and puts it back on", ["take_off", "put_on"], ""),
        ("drinks from the glass", ["drink"], ""),
        ("takes off the scarf", ["idle"], "Sam is not wearing the scarf"),
        ("puts on the hat", ["idle"], "Sam is already wearing the hat"),
        ("puts on the glass", ["idle"], "the glass can't be worn"),
        ("adjusts Maya's belt", ["idle"], "nobody can adjust someone else's belt"),
    ],
)
def test_other_wordings(english, verbs, why):
    sentence = staged(english, having(wearing=("hat",)))
    assert [step.verb for step in sentence.steps] == verbs
    assert why in "".join(sentence.unsupported) and bool(why) == bool(sentence.unsupported)


def test_a_coat_that_comes_off_is_the_look_s_own_and_ends_in_the_hand():
    move = anorak_off()
    looks, worn, end = looks_of(move, "a"), is_worn(move, "old_anorak", "a"), move.end.people["a"]
    assert looks[0] == SAM and Outfit.of(SAM).over.colour == move.start.set.thing("old_anorak").colour
    assert [Outfit.of(each).over is not None for each in looks] == worn.tolist()
    assert (is_pocketed(move, "old_anorak") == worn).all() and not worn[-1]
    assert (end.holding, end.wearing, end.shed) == ({"R": "old_anorak"}, (), ("coat",))
    assert Outfit.of(looks[-1]).top == Outfit.of(SAM).top


def test_an_export_shows_one_outfit_at_a_time():
    move = anorak_off()
    first, second, _ = in_costume(splice([move], NAMES)).roles
    assert (first.body.look, Outfit.of(second.body.look).over, second.name) == (SAM, None, "Sam 2")
    assert (first.present == is_worn(move, "old_anorak", "a")).all() and (
        first.present != second.present
    ).all()


def test_a_hat_goes_on_another_s_head_from_just_above_it():
    move = performed("puts the hat on Maya", having(holding=("hat",)))
    frame = int(is_worn(move, "hat", "b").argmax()) - 1
    assert length(move.things["hat"][frame, :3] - move.clips["b"].posed.spot("head_top")[frame]) < 0.2
    assert move.end.people["b"].wearing == ("hat",) and not move.end.people["a"].holding
    assert Outfit.of(looks_of(move, "b")[-1]).headwear.colour == STAGE.thing("hat").colour
    assert set(looks_of(move, "a")) == {SAM}


def test_both_hands_come_down_to_the_laces():
    posed = performed("adjusts the laces", having()).clips["a"].posed
    gaps = [length(posed.spot(f"palm.{side}") - posed.place("foot.R")) for side in "LR"]
    assert np.max(gaps, axis=0).min() < 0.2


def test_a_coat_stays_on_while_a_move_is_drawn_out_for_a_long_line():
    move = performed("waits", having(wearing=("coat",)))
    longer, _ = lingering(move, 6 * move.frames)
    assert length(longer.things["coat"][:, :3] - pocket_of(longer.clips["a"].posed)).max() < 0.002
    assert is_worn(longer, "coat", "a").all()


def test_what_is_pocketed_is_not_worn():
    move = performed("waits", having(pockets=("glasses",)))
    assert is_pocketed(move, "glasses").all() and set(looks_of(move, "a")) == {SAM}


@pytest.mark.parametrize(
    ("worn", "shed", "slot", "kind"),
    [
        (["coat"], [], "over", "coat"),
        (["old_anorak"], [], "over", "jacket"),
        (["blanket"], [], "cloak", "cloak"),
        (["gloves"], [], "gloves", "gloves"),
        ([], ["shoes"], "feet", "socks"),
    ],
)
def test_a_prop_is_seen_as_a_garment(worn, shed, slot, kind):
    assert getattr(Outfit.of(dressed(SAM, map(STAGE.thing, worn), shed)), slot).kind == kind


def test_a_scene_can_t_open_with_a_glass_worn():
    with pytest.raises(BadInput, match="The glass can't be worn"):
        require_possible(Position(wearing=("glass",)), STAGE)
