"""The sets that ship, by day and by night, and a user's own beside them."""

import pytest

from core.base.errors import BadInput
from core.base.files import data_dir
from core.body.build import build_body
from core.body.lookbook import find_look
from core.program.planning.sentence import Step
from core.scene.staging.dry_run import DryRun
from core.scene.staging.offers import offers
from core.scene.staging.stage import opening_world
from core.world.set_files import find_set, read_set, set_from_stored, set_to_stored, shipped_set
from core.world.time_of_day import time_of

SETS = ("kitchen", "office", "bedroom", "bar", "hallway", "porch", "park")


@pytest.mark.parametrize("name", SETS)
def test_every_seat_door_and_window_that_a_set_offers_can_be_used(name):
    world = opening_world({"a": build_body(find_look("maya"))}, find_set(name))
    steps = {"sit_on": ("sit", "on"), "open": ("open", "target")}
    offered = [each.action for each in offers(world, "a") if each.action.kind in steps]
    assert {each.name for each in world.set.of("seat")} <= {each.thing for each in offered}
    for action in offered:
        verb, slot = steps[action.kind]
        assert not isinstance(why := DryRun(world, "a")([Step(verb, {slot: action.thing}, "")]), str), why


@pytest.mark.parametrize("name", [*SETS, "cafe", "street"])
def test_a_set_is_lit_and_described_by_day_or_by_night(name):
    day, night = find_set(name, "day"), find_set(find_set(name, "day"), "Night")
    assert (time_of(day), time_of(night)) == ("day", "night") and day.things == night.things
    assert "night" not in day.about and night.about.endswith("It is night.") and "daytime" not in night.about
    assert set_from_stored(set_to_stored(night)) == night


def test_a_time_that_is_none_or_that_fights_a_light_is_refused(tmp_path):
    with pytest.raises(BadInput, match="'night'"):
        find_set("park", "nihgt")
    (file := tmp_path / "shed.toml").write_text('time = "day"\nlight = "night"')
    with pytest.raises(BadInput, match="either it or them"):
        read_set(file)


def test_a_users_set_takes_the_place_of_one_that_ships():
    data_dir("sets").mkdir(parents=True, exist_ok=True)
    (file := data_dir("sets") / "kitchen.toml").write_text('about = "Mine."')
    try:
        assert find_set("kitchen").about == "Mine." != shipped_set("kitchen").about
    finally:
        file.unlink()
