"""A script's emphasis, from its line to the body."""

from dataclasses import replace

from core.base.progress import finish
from core.scene.script import read_script
from core.world.speech import estimate_speech
from tests.scenes import make_scene, moves, reopen


def stressed(speech):
    return [word.text for word in speech.words if word.stressed]


def test_emphasised_words_take_the_stresses_of_their_sentence_only():
    line = "Bring the ladder to me tomorrow. Nobody else."
    assert "me" not in stressed(estimate_speech(line))
    assert stressed(estimate_speech(line, [4])) == ["me", "Nobody", "else."]


def test_a_passage_in_italics_keeps_its_natural_rhythm():
    line = "Dear Ana, the roof has fallen in at last."
    assert estimate_speech(line, range(9)).words == estimate_speech(line).words


def test_another_timing_of_a_line_takes_its_stresses_word_by_word():
    line = "No, not this, not that."
    voiced = estimate_speech(line).later(1)
    voiced = replace(voiced, words=voiced.words[1:]).stressed_like(estimate_speech(line, [3]))
    assert [word.stressed for word in voiced.words] == [False, False, True, False]


def test_stresses_are_performed_stored_and_dropped_with_their_line(path):
    with make_scene(path, (), script=read_script("SAM: Give it to *me* today.\nMAYA: No.")) as production:
        finish(production.propose())
        finish(production.reroll())
        assert finish(production.write("Give it to me today.", "nods")).move.stresses == (3,)
        production.accept()
    with reopen(path) as production:
        (take,) = moves(production)
        assert take.move.stresses == (3,) and stressed(production.performances()[0].speech) == ["me"]
        finish(production.write("Hand over the keys today.", "nods", take=take))
        assert moves(production)[0].move.stresses == ()
        assert "the" not in stressed(production.performances()[0].speech)
