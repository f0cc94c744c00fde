"""Listing and choosing shots, by command and by an assistant's tools."""

from director.commands.assistant.scene_tools import SceneTools
from director.commands.assistant.workspace import Workspace
from tests.scenes import make_scene, move


def test_a_chosen_shot_is_kept_listed_and_given_back(director, tmp_path):
    with make_scene("s.scene") as production:
        assert "No move" in director("shots", "s.scene").out
        _, take = move(production), move(production)
    planned = director("shots", "s.scene", "--json").json["moves"]
    assert [each["shots"][0]["kind"] == "wide" for each in planned] == [True, False]
    assert "Reaction: Sam" in director("shot", "s.scene", take.id, "Reaction").out
    assert "(chosen: reaction)" in director("shots", "s.scene").out
    for number, kind, words in (
        (take.id, "closeup", "close_up"),
        (99, "wide", "no take 99"),
        (take.id, "", "kind"),
    ):
        refused = director("shot", "s.scene", number, kind)
        assert refused.status == 2 and words in refused.err
    tools = SceneTools(Workspace(tmp_path, None, None))
    assert tools.shots("s.scene")["moves"][1]["chosen"] == "reaction"
    assert tools.set_shot("s.scene", take.id, "auto")["chosen"] is None
    assert director("shots", "s.scene", "--json").json["moves"] == planned
