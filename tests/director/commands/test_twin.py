"""`twin`. The scripted model makes the twins beforehand, so the command finds them and loads no model."""

from pathlib import Path

import numpy as np
from PIL import Image

from core.base.progress import finish
from director.commands.common.comparing import halves_of
from tests.scenes import make_scene


def test_it_shows_the_last_pushed_move_beside_either_twin(director):
    with make_scene(Path("s.scene"), ("Sam:upbeat@0.5", "Maya")) as production:
        finish(production.run(1))
        pushed = production.turns()[0].moves[0]
        free, kept = (finish(production.twin(pushed, keep_line=each)) for each in (False, True))
        labels = [each.label for each in halves_of(production, pushed, kept)]
    assert labels == ["Sam · upbeat at dose 0.5", "Sam · upbeat at dose 0"]
    assert f"Take {free.id} · twin of #{pushed.id}" in director("twin", "s.scene").out
    command = "twin", "s.scene", pushed.id, "--keep-line", "-o", "both.png", "--size", "320x180", "--json"
    Path("both.png").write_text("mine")
    assert "--force" in director(*command).err
    shown = director(*command, "--force").json
    assert (shown["twin"]["id"], shown["twin"]["keeps_line"], shown["files"]) == (kept.id, True, ["both.png"])
    picture = np.asarray(Image.open("both.png"))
    assert (
        picture.shape == (180, 320, 3) and picture[30:150, 60:100].std() > 10 < picture[30:150, 220:260].std()
    )


def test_it_says_why_there_is_nothing_to_compare(director):
    with make_scene(Path("s.scene"), ("Sam", "Maya")) as production:
        finish(production.run(1))
    for arguments, cause in [
        ((), "no move that was made with a persona"),
        ((1,), "no push"),
        (("--at", 1), "-o FILE"),
        (("-o", "a.glb"), "Valid: .mp4, .gif, .png"),
    ]:
        ran = director("twin", "s.scene", *arguments)
        assert ran.status == 2 and cause in ran.err
