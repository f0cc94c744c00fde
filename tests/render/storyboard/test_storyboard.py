"""A storyboard tells what was performed. Flat pictures stand in for the renderer's."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest

from core.base.progress import quietly
from core.body.rotations import length
from core.motion.compiler import compile_program
from core.program.syntax.parse import read_program
from core.world.speech import estimate_speech
from grammars.vocabulary import VERBS
from render import Footage, View
from render.camera import aim
from render.film.lettering import lacking
from render.shots.blocking import Blocking
from render.storyboard.events import UNTOLD, Event
from render.storyboard.framing import arrow_of, closer_view
from render.storyboard.panels import board_of
from render.storyboard.pdf import write_pdf
from render.storyboard.pictures import ARROW, Illustrator
from render.storyboard.wording import predicate
from tests.render.test_shots import world
from tests.render.voices.landing import conversation

NAMES, SIZE = {"c0": "Sam", "c1": "Maya"}, (320, 180)


def flat(move, frames, size, view):
    return (np.full((size[1], size[0], 3), 90, np.uint8) for _ in frames)


@pytest.fixture(scope="module")
def board():
    """The cup is handed over under the next line."""
    moves = conversation(
        world(), ("neutral\npick_up target=cup\ngive to=C1", "Here."), ("neutral\nsay", "No.")
    )
    last = compile_program(read_program("neutral\nsound name=knock\nshove target=C1"), "c0", moves[-1].end)
    moves.append(last)
    moves[0] = replace(moves[0], transition="fade", heading="INT. CAFÉ - NIGHT")
    moves[1] = replace(moves[1], speech=replace(moves[1].speech, delivery="whisper"))
    moves[2] = replace(moves[2], fades_out=True)
    return board_of(Footage(moves, NAMES, title="cafe"), 16 / 9)


def event_of(board, verb):
    (panel,) = (each for each in board.panels if each.event and each.event.verb == verb)
    return panel, board.footage.performances[panel.move]


def test_each_event_has_a_captioned_panel_in_order(board):
    assert [each.action or each.lines[0][1] for each in board.panels if each.event] == [
        "Sam picks up the cup.",
        "Sam gives the cup to Maya.",
        "A knock at the door",
        "Sam shoves Maya.",
    ]
    assert (board.setups[0].slug, board.setups[-1].fades_out) == ("FADE IN:  INT. CAFÉ - NIGHT", True)
    assert board.panels[0].action == "Sam and Maya are standing."
    assert ("MAYA (whispering)", "No.") in [line for each in board.panels for line in each.lines]
    assert len({each.label for each in board.panels}) == len(board.panels) > len(board.setups)


def test_a_thing_that_is_handed_over_is_seen_large_between_two_hands_with_an_arrow(board):
    panel, move = event_of(board, "give")
    cup, blocking = move.things["cup"][panel.frame, :3], Blocking(move)
    for clip in move.clips.values():
        assert min(length(clip.posed.spot(f"palm.{side}")[panel.frame] - cup) for side in "LR") < 0.2
    own = next(each for each in board.shots[panel.move] if each.first <= panel.frame < each.end)
    far = replace(own, places=((0.0, -9.0, 1.5),), targets=((0.0, 0.0, 1.0),), fov_deg=40)
    camera = aim(move, View(shots=(closer_view(blocking, panel.event, far, 16 / 9),)), SIZE)
    giver, taker = (camera.project(panel.frame, each.head[panel.frame]) for each in blocking.figures.values())
    assert camera.project(panel.frame, cup) and camera.pixel_m(panel.frame) * SIZE[1] < 1.6
    tail, tip = (camera.project(panel.frame, each) for each in arrow_of(blocking, panel.event)[[0, -1]])
    assert abs(taker[0] - giver[0]) > 50 and (tip[0] - tail[0]) * (taker[0] - giver[0]) > 0
    picture, _ = Illustrator(flat, board, SIZE).picture(panel)
    assert (np.abs(np.asarray(picture, int) - ARROW[:3]).max(axis=2) < 20).sum() > 20


def test_every_verb_can_be_told_with_no_blank_left():
    stage = world().set
    for verb in set(VERBS) - {*UNTOLD, "sound", "pause", "turn", "gesture"}:
        args = {
            name: each.choices[0] for name, each in VERBS[verb].args.items() if each.required and each.choices
        }
        event = Event("c0", verb, args, "c1", stage.thing("cup"), spots=[np.zeros(2), np.ones(2)])
        assert (words := predicate(event, NAMES, stage)) and "{" not in words, verb


def test_a_pdf_has_pictures_and_a_shot_list_and_keeps_any_words_as_text(board, tmp_path):
    foreign = "".join(each for each in "Ωмир" if not lacking(each))
    line = f"**{{nb}}**<b>(x)\\{foreign}\U0010fffd " + "and so on " * 190 + "END"
    first, second, _ = board.footage.performances
    footage = replace(board.footage, performances=[first, replace(second, speech=estimate_speech(line))])
    write_pdf(flat, footage, SIZE, file := tmp_path / "a.pdf", quietly, None)
    pages = list(document := pypdfium2.PdfDocument(file))
    panels, shots = " ".join(
        " ".join(each.get_textpage().get_text_bounded().split()) for each in pages
    ).split("Shot list")
    for text in (panels, shots):
        assert f"MAYA: **{{nb}}**<b>(x)\\{foreign}?" in text and "END" in text
        assert "FADE IN: INT. CAFÉ - NIGHT" in text and "SAM: Here." in text
    images = [each for page in pages for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])]
    assert len(images) == len(board_of(footage, 16 / 9).panels)
    document.close()
