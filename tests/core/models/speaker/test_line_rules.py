import codecs

import pytest

from core.models.speaker.line_rules import blemish, fault
from core.models.speaker.word_filter import is_blocked

EARLIER = ["We should have turned left at the river.", "No.", "Lost? You're a fool."]


def rude(text):
    return codecs.decode(text, "rot13")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Then we walk back to the river.", ""),
        ("No, that way is a cliff.", ""),
        ("No!", "repeats a line"),
        ("we should have turned LEFT at the river!", "repeats a line"),
        ("Yes, and I told you twice we should have turned left, remember?", "repeats a line"),
        ("You're a fool. Nobody else would bring that map up here.", "repeats a line"),
        ("I will go and ask Mr.", "breaks off"),
        ("It was only the.", "breaks off"),
        ("I just thought...", "breaks off"),
        ("We! You can see it from here.", "breaks off"),
        ("Well. I.", "breaks off"),
        ("So do I.", ""),
        ("It is fine. It is fine.", "repeats itself"),
        ("Hello Sam, come in.", "calls their own name"),
        ("They call me Sam.", ""),
    ],
)
def test_faults(line, expected):
    assert fault(line, EARLIER, "Sam") == expected


@pytest.mark.parametrize(
    "text", ["SHPX", "fbhyyvpxfuvg", "lbh nff.", "qvpxf", "nffrf", "qhzonffrggr", "fuïg"]
)
def test_the_filter_sees_through_case_accents_and_coinages(text):
    assert is_blocked(rude(text).replace("ï", "í"))


@pytest.mark.parametrize(
    "text", ["Scunthorpe", "I assume so", "a cocktail", "spices, grapes", "Japan", "title"]
)
def test_the_filter_spares_innocent_words(text):
    assert not is_blocked(text)


def test_an_unfinished_word_is_blocked_only_once_it_ends():
    assert not is_blocked(rude("V nff"), finished=False)
    assert is_blocked(rude("V nff "), finished=False)


@pytest.mark.parametrize(
    "worse",
    [
        "Cold.",
        "We should find some shelter before it gets cold.",
        "Thanks, there is a hut below those trees.",
    ],
)
def test_stubs_echoes_and_pleasantries_count_against_a_line(worse):
    assert blemish(worse, EARLIER) > blemish("There is a hut somewhere below those trees.", EARLIER) == 0
