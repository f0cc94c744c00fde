"""The layout and timing of two takes in one file. Each frame is drawn as one colour, which names it."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.base.errors import BadInput
from core.base.progress import quietly
from render import Filming, Half
from render.film import side_by_side
from tests.rehearsal import perform
from tests.render.film.watching import described, pictures

SIZE = (320, 180)


@pytest.fixture(scope="module")
def moves():
    return perform("idle 30")[0], perform("idle 60", line="Well, " * 8 + "no.")[0]


def written(moves, file, labels=("upbeat at dose 0.5", "upbeat at dose 0"), **options):
    def draw(move, frames, size, view):
        return [np.full((*size[::-1], 3), (at, 200 * (move is moves[1]), 0), np.uint8) for at in frames]

    halves, filming = tuple(map(Half, moves, labels)), Filming(**{"size": SIZE, **options})
    told = {"on_progress": quietly, "warn": pytest.fail, "cancel": None}
    side_by_side.write(draw, halves, file, filming, **told, force=False)
    return np.asarray(Image.open(file)) if file.suffix == ".png" else pictures(file, filming.size)


def test_a_film_plays_both_on_one_clock_and_the_shorter_holds_its_last_frame(moves, tmp_path):
    film, (short, long) = written(moves, tmp_path / "a.mp4"), (each.frames for each in moves)
    assert len(film) == long > short and "Audio" not in described(tmp_path / "a.mp4")
    assert film[:, 90, 80, 0] == pytest.approx(np.minimum(range(long), short - 1), abs=4)
    assert film[:, 90, 240, 0] == pytest.approx(range(long), abs=4)
    assert film[:, 90, 80, 1].max() < 10 and film[:, 90, 240, 1].min() > 190
    assert len(written(moves, tmp_path / "a.gif")) == pytest.approx(long, abs=2)


def test_each_label_and_line_stays_in_its_own_half(moves, tmp_path):
    usual = written(moves, tmp_path / "a.png", at_s=0.5)
    assert usual.shape == (180, 320, 3) and (usual[90, 80, 0], usual[90, 240, 0]) == (12, 12)
    assert usual[-12:, :160].std(axis=(0, 1)).max() == 0 < usual[-12:, 160:].std(axis=(0, 1)).min()
    other = written(moves, tmp_path / "b.png", ("A long name · " * 6, "upbeat at dose 0"), at_s=0.5)
    rows, columns = np.nonzero((usual != other).any(axis=2))
    assert rows.max() < 20 and columns.min() > 0 and columns.max() < 160
    assert written(moves, tmp_path / "c.png", size=(64, 64)).shape == (64, 64, 3)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.glb", {}, r"Valid: \.mp4, \.gif, \.png"),
        ("a.png", {"at_s": 99}, "no moment at 99 s"),
        ("a.mp4", {"at_s": 1}, "for a .png"),
        ("a.png", {"renderer": "cycles"}, "opengl only"),
    ],
)
def test_what_can_t_be_drawn_is_refused(moves, tmp_path, name, options, message):
    with pytest.raises(BadInput, match=message):
        written(moves, tmp_path / name, **options)
    assert not list(Path(tmp_path).iterdir())
