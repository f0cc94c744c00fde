from pathlib import Path


def test_sets_lists_things_and_seat_heights(director):
    sets = {each["name"]: each["things"] for each in director("sets", "--json").json}
    assert sets["empty"] == [] and {"cafe", "living_room", "street"} <= set(sets)
    assert {each["seat_height_m"] for each in sets["cafe"]} == {None, 0.46, 0.62}


def test_a_lone_program_runs_in_a_set(director):
    Path("sit.txt").write_text("neutral\nsit on=armchair\n")
    assert director("check", "sit.txt", "--set", "living_room", "--json").json["checks"]["contacts"]["pass"]
    assert "this set is empty" in director("check", "sit.txt").err
    assert "'living_room'" in director("check", "sit.txt", "--set", "livingroom").err


def test_floor_changes_a_scene_or_says_why_not(director):
    director("new", "a.scene", "--situation", "Late.", "--cast", "Sam", "--set", "street")
    changes = (
        "--add",
        "perch=stool@0,-1,30",
        "--place",
        "Sam@perch",
        "--mark",
        "kerb@2,-2",
        "--remove",
        "crate",
    )
    plan = director("floor", "a.scene", *changes, "--json").json
    assert plan["people"][0]["seat"] == "perch" and plan["marks"]["kerb"] == [2, -2]
    assert "crate" not in [each["name"] for each in plan["things"]]
    for wrong in ("chair", "chair@1", "chair@a,b", "chair@1e9,0", "chair@nan,0", "x.glb@0,0"):
        assert director("floor", "a.scene", "--add", wrong).status == 2
    assert director("floor", "a.scene", "--json").json == plan


def test_a_scene_is_made_by_night_and_turned_to_day_with_everyone_in_place(director):
    director("new", "a.scene", "--situation", "Late.", "--cast", "Sam", "--set", "kitchen", "--time", "night")
    assert director("floor", "a.scene", "--place", "Sam@chair", "--json").json["time"] == "night"
    plan = director("floor", "a.scene", "--time", "day", "--json").json
    assert (plan["time"], plan["people"][0]["seat"]) == ("day", "chair")
    assert "'night'" in director("floor", "a.scene", "--time", "nite").err
