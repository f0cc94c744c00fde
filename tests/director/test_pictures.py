"""How a picture reaches the terminal: block characters, Kitty's graphics and Sixel."""

import base64
import re
import unicodedata
import zlib

import numpy as np
import pytest
from PIL import Image
from rich.cells import cell_len

from core import Production
from director.playback.film import Framing
from director.playback.inset import corner_at, inset_size, with_inset
from director.terminal import kitty, sixel
from director.terminal.blocks import characters, fit, shapes
from director.terminal.graphics import BLOCKS, Graphics, detect_graphics, graphics_of
from director.widgets.cells import segments
from render import View
from render.shots.shot import Shot
from tests.director.driving import SMALL, make_scene, seated
from tests.scripted import ScriptedModels

pytestmark = pytest.mark.usefixtures("steady")
DARK, LIGHT = (40, 40, 80), (200, 160, 120)


def drawn(picture, blocks):
    """As a terminal would draw it, with three rows for each of the picture's."""

    def cell(character, style):
        return np.where(shapes(blocks)[character][..., None], style.color.triplet, style.bgcolor.triplet)

    rows = [segments(row, blocks, "truecolor") for row in fit(picture, blocks)]
    return np.vstack([np.hstack([cell(c, each.style) for each in row for c in each.text]) for row in rows])


def test_each_character_has_the_shape_that_unicode_gives_it():
    for blocks, count in ("sextants", 60), ("octants", 230):
        own = {each: shape for each, shape in shapes(blocks).items() if ord(each) > 0xFFFF}
        assert len(own) == count and {cell_len(each) for each in own} == {1}
        for character, shape in own.items():
            parts = np.flatnonzero(shape[:: 4 if blocks == "sextants" else 3]) + 1
            # Python names the octants from 3.14 on.
            name = f"BLOCK {blocks[:-1].upper()}-{''.join(map(str, parts))}"
            assert unicodedata.name(character, name) == name
    octants = shapes("octants")
    known = {
        "\U0001cd00": [3],
        "\U0001cd09": [5],
        "\U0001cd70": [1, 2, 3, 4, 5, 6, 7],
        "\U0001cde5": [*range(2, 9)],
    }
    assert {each: (np.flatnonzero(octants[each][::3]) + 1).tolist() for each in known} == known
    assert shapes("quadrants")["▞"][[0, -1]].tolist() == [[0, 1], [1, 0]]


def test_octants_draw_every_pattern_of_two_colours_and_quadrants_their_own():
    every = (np.arange(1, 255)[:, None] >> np.arange(8) & 1).reshape(-1, 4, 2)
    for blocks, patterns in ("octants", every), ("quadrants", [shapes("quadrants")[c][::3] for c in "▘▚▐▟▂"]):
        lit = np.hstack(patterns)
        picture = np.where(lit[..., None], LIGHT, DARK).astype(np.uint8)
        assert ((drawn(picture, blocks)[::3, :, 0] > 120) == lit).all()


def test_finer_characters_come_nearer_to_a_picture():
    y, x = np.indices((48, 48))
    picture = np.where((np.hypot(x - 20, y - 23) // 5 % 2)[..., None], LIGHT, DARK).astype(np.uint8)
    errors = [np.abs(drawn(picture, each) - picture.repeat(3, axis=0)).mean() for each in BLOCKS]
    assert errors == sorted(errors, reverse=True) and errors[1] < 0.75 * errors[0]
    assert characters("half-blocks") == ["▀"]


def test_a_plain_wall_is_one_run_and_with_256_colours_takes_the_nearest():
    for colour, number in ((215, 135, 95), 173), ((170, 178, 190), 249):
        (run,) = segments(fit(np.full((4, 6, 3), colour, dtype=np.uint8), "octants")[0], "octants", "256")
        assert (run.text, run.style.color.number, run.style.bgcolor.number) == ("▀▀▀", number, number)


XTERM = b"\x1bP>|XTerm(379)\x1b\\\x1b[>19;379;0c\x1b[6;17;8t"


@pytest.mark.parametrize(
    "answer, graphics",
    [
        (b"", Graphics()),
        (XTERM + b"\x1b[?64;14c", Graphics()),
        (XTERM + b"\x1b[?4;6c", Graphics()),
        (XTERM + b"\x1b[?63;4c\x1b[?1;0;256S", Graphics("quadrants", "sixel", (8, 17))),
        (XTERM + b"\x1b[?63;4c\x1b[?1;0;16S", Graphics()),
        (b"\x1b[?62;4;22c", Graphics()),
        (b"\x1bP>|kitty(0.26.5)\x1b\\\x1b_Gi=1;OK\x1b\\\x1b[?62;c", Graphics("sextants", "kitty")),
        (b"\x1bP>|kitty(0.40.0)\x1b\\", Graphics("octants")),
        (b"\x1bP>|ghostty 1.2.3-main\x1b\\", Graphics("octants")),
        (b"\x1bP>|WezTerm 20240203-110809-5046fc22\x1b\\", Graphics("sextants")),
        (b"\x1b[>65;7006;1c\x1b[?65;1;9c", Graphics("sextants")),
        (b"\x1b[>65;5202;1c", Graphics()),
        (b"\x1bP>|tmux 3.4\x1b\\\x1b[6;17;8t\x1b[?1;2;4c", Graphics()),
    ],
)
def test_a_terminals_answers_say_how_it_draws(answer, graphics):
    assert graphics_of(answer) == graphics


def test_the_setting_chooses_the_characters_and_the_linux_console_has_only_halves(monkeypatch):
    monkeypatch.setenv("TERM", "linux")
    assert (detect_graphics(), detect_graphics("octants")) == (Graphics("half-blocks"), Graphics("octants"))


def from_sixel(code):
    width, height, body = re.fullmatch(r'\x1bP0;1q"1;1;(\d+);(\d+)(.*)\x1b\\', code).groups()
    picture, palette, x, y = np.full((int(height), int(width), 3), -99.0), {}, 0, 0
    for number, rgb, count, character in re.findall(r"#(\d+)(?:;2;([\d;]+))?|(?:!(\d+))?(.)", body):
        if number:
            colour = palette.setdefault(number, rgb and np.array(rgb.split(";"), dtype=int) * 2.55)
        elif character in "$-":
            x, y = 0, y + 6 * (character == "-")
        else:
            rows = [y + bit for bit in range(6) if ord(character) - 63 >> bit & 1]
            picture[rows, x : (x := x + int(count or 1))] = colour
    return picture


def test_sixel_holds_the_picture_in_pieces_that_xterm_takes():
    colours = np.array([DARK, LIGHT, (250, 0, 0)], dtype=np.uint8)
    picture = colours[np.random.default_rng(0).integers(3, size=(17, 1040))]
    picture[:, 100:900], picture[3:9, 300:700] = DARK, LIGHT
    tiles = list(sixel.tiles(Image.fromarray(picture), 130, 1, (8, 17)))
    assert [each[:2] for each in tiles] == [(0, 0), (125, 0)]
    assert np.abs(np.hstack([from_sixel(code) for *_, code in tiles]) - picture).max() < 2


def test_kittys_chunks_hold_the_picture():
    picture = np.random.default_rng(0).integers(256, size=(40, 60, 3), dtype=np.uint8)
    chunks = re.findall(r"\x1b_G(.*?)m=(.);(.*?)\x1b\\", kitty.place(Image.fromarray(picture), 7, 6, 2))
    keys, more, data = zip(*chunks, strict=True)
    assert "s=60,v=40,c=6,r=2" in keys[0] and more == ("1", "1", "0")
    assert zlib.decompress(base64.b64decode("".join(data))) == picture.tobytes()


@pytest.mark.parametrize("protocol", ["kitty", "sixel"])
async def test_pixels_give_way_to_cells_under_a_dialog_or_a_notice(protocol):
    async with seated(make_scene(turns=1), SMALL, graphics=Graphics("quadrants", protocol)) as seat:
        sent, picture = [], seat.desk.stage.picture
        seat.app._driver.write = sent.append

        async def shown():
            """How many pictures are on the screen, after a repaint of the text."""
            await seat.freeze(seat.desk.stage.clock.frame + 1)
            sent.clear()
            picture.render_lines(picture.size.region)
            await seat.until(lambda: not picture._is_painted_over)
            return bool(re.search("\x1bP|\x1b_Ga=T", "".join(sent)))

        assert await shown() and seat.desk.stage.painted[0][0].size[0] > 500
        placed = re.findall(r"a=T,i=(\d+)", "".join(sent))[-1:]
        await seat.press("k")
        assert all(f"a=d,d=I,i={each}," in "".join(sent) for each in placed)
        assert not await shown()
        await seat.press("escape")
        assert await shown()
        seat.app.notify("A notice that covers a corner of the stage.\n" * 9, timeout=60)
        await seat.until(lambda: "A notice" in seat.text)
        assert not await shown()
        corner = seat.app.screen.get_style_at(*picture.region.offset).color.triplet
        assert corner.red == seat.desk.stage.clock.frame * 2 & 0xFC
        seat.app.clear_notifications()
        await seat.until(lambda: "A notice" not in seat.text)
        assert await shown()


def test_a_medium_shot_in_cells_has_an_inset_on_the_side_away_from_the_face():
    with Production.open(make_scene(turns=1), models=ScriptedModels) as production:
        move = production.performances()[0]
    eye, size = move.clips[move.who].posed.place("eye.L")[0], (116, 84)

    def corner(aside_m, kind="medium", size=size):
        target = eye + np.array([aside_m, 0, -0.2])
        shot = Shot(kind, 0, move.frames, (move.who,), "", (tuple(target - [0, 2, 0]),), (tuple(target),), 28)
        view = View(shots=(shot,))
        inset = inset_size(size, view)
        return inset and corner_at(move, Framing(None, size, view), inset, 0)

    assert [corner(0.3), corner(-0.3), corner(-0.3, "wide")] == ["right", "left", "right"]
    assert corner(0.3, "close_up") is None and corner(0.3, size=(464, 357)) is None
    framed = with_inset(np.full((84, 116, 3), 100, np.uint8), np.full((40, 32, 3), 9, np.uint8), "left")
    assert framed[0, 31:35, 0].tolist() == [9, 50, 50, 100]
