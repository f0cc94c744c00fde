import re
from itertools import combinations, islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from outlines.types.dsl import to_regex

from core.lab.animator.data.staged import staged_examples
from core.lab.animator.evaluate import room
from core.program.english.parse import parse_sentence
from core.program.planning.planner import plan
from core.program.planning.step_builder import StepBuilder
from core.program.problems import BadProgram
from core.program.sketch import agrees, reaching, read_sketch, write_sketch
from core.program.sketch.lines import as_written
from core.scene.staging.stage import start_of
from grammars.shorthand import OPTIONS
from grammars.sketch import sketch_grammar
from grammars.vocabulary import BODY_WORDS


def steps(sketch, **options):
    return [
        (each.verb, dict(each.args), each.together)
        for each in read_sketch(sketch, StepBuilder(**options)).steps
    ]


def test_directions_count_from_how_the_body_then_stands():
    turn, walk, home = steps("turn deg=90\nwalk distance=2 toward=left\nwalk toward=home")
    assert turn[:2] == ("turn", {"deg": 90})
    assert (walk[0], walk[1]["target"]) == ("walk_to", pytest.approx((0, 2)))
    assert home[1]["target"] == pytest.approx((0, 0))


def test_the_legs_lead_what_is_done_at_once():
    done = steps("gesture name=wave\nwith walk distance=2")
    assert [(verb, together) for verb, _, together in done] == [("walk", False), ("gesture", True)]


def test_a_childs_steps_are_shorter():
    child, adult = (steps("walk steps=4", height_m=each)[0][1]["distance"] for each in (1.2, 1.8))
    assert child < 0.8 * adult


@pytest.mark.parametrize(
    ("sketch", "cause"),
    [
        ("", "unknown verb"),
        ("wlak", "did you mean 'walk'"),
        ("turn", "turn needs deg"),
        ("walk distance=500", "distance must be from"),
        ("walk distance=nan", "distance must be from"),
        ("jump\ngesture name=juggle", "line 2"),
        ("pose arm.L dir sideways", "not words for arm.L"),
        ("hug target=maya", "a lone figure"),
        ("jump\n" * 9, "more than 8 lines"),
    ],
)
def test_a_bad_sketch_names_its_fault(sketch, cause):
    with pytest.raises(BadProgram, match=cause):
        read_sketch(sketch)


@pytest.mark.parametrize(
    "wrong",
    [
        "walk distance=2.5\ngesture name=wave side=L",
        "walk distance=2\ngesture name=wave side=R",
        "walk distance=2\nwith gesture name=wave side=L",
        "walk distance=2",
    ],
)
def test_a_sketch_agrees_only_if_it_says_the_same(wrong):
    understood = parse_sentence("walks 2 m, then waves with the left hand")
    right = read_sketch(write_sketch(understood))
    assert agrees(right, understood) and reaching(right, understood, is_free=False)
    assert not agrees(read_sketch(wrong), understood)
    assert not reaching(read_sketch(wrong), understood, is_free=False)


@pytest.mark.parametrize(
    ("sketch", "is_kept"),
    [
        ("turn deg=90\nwalk distance=2\nwith gesture name=wave side=L amount=0.6 pace=fast", True),
        ("gesture name=wave\nsay\nturn deg=90\nwalk distance=2", True),
        ("walk distance=2\nturn deg=90\ngesture name=wave", False),
        ("turn deg=90\nwalk distance=2.2\ngesture name=wave", False),
        ("turn deg=90\nwalk distance=2\ngesture name=wave\ngesture name=wave", False),
        ("say\nturn deg=90\nwalk distance=2\nsay\ngesture name=wave", False),
    ],
)
def test_a_free_reading_may_change_anything_but_where_the_legs_go_and_what_is_done(sketch, is_kept):
    staged = parse_sentence("turns left, then walks 2.04 m, then waves")
    kept = reaching(read_sketch(sketch), staged, is_free=True)
    assert bool(kept) == is_kept and not reaching(read_sketch(sketch), staged, is_free=False)
    assert not kept or [each.args for each in kept.steps if each.verb == "walk"] == [{"distance": 2.04}]


def test_a_door_is_not_slammed_unasked_and_a_name_may_be_a_kind_or_the_addressee():
    start = start_of(room.MOVE, room.room_for([]), room.NAMES)
    staged = read_sketch("open target=door\nclose target=door", start)
    assert not reaching(read_sketch("open target=door\nclose target=door amount=1", start), staged, True)
    done = read_sketch("hug\nthrow target=keys to=them\nsit on=seat", start).steps
    assert [dict(each.args) for each in done] == [
        {"target": "Maya"},
        {"target": "keys", "to": "Maya"},
        {"on": "chair"},
    ]
    for sketch, cause in [
        ("drink target=flagon", "not here"),
        ("drink target=book", "drink"),
        ("open", "needs"),
    ]:
        with pytest.raises(BadProgram, match=cause):
            read_sketch(sketch, start)


def test_a_staged_sketch_is_in_the_grammar_and_copies_its_numbers_from_the_english():
    grammar = re.compile(to_regex(sketch_grammar(OPTIONS, names=True)))
    for example in islice(staged_examples(Random(3)), 40):
        lengths = re.findall(r"(?:ahead|behind|left|right|height|distance|deg)=-?([\d.]+)", example.sketch)
        assert grammar.fullmatch(example.sketch)
        assert set(lengths) <= set(re.findall(r"[\d.]*\d", example.text))
        names = re.findall(r"(?:target|to|on|from|into)=(\S+)", example.sketch)
        assert all(name in as_written(example.text) for name in names)


def test_any_words_for_an_arm_can_be_read():
    words = [f"{name} {choices[0]}" for name, choices in BODY_WORDS["arm.L"].items()] + ["upper down"]
    for some in (*combinations(words, 1), *combinations(words, 2)):
        assert read_sketch(f"pose arm.L {', '.join(some)}").english


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.from_regex(to_regex(sketch_grammar(["pose", "walk", "look_at", "sit"])), fullmatch=True))
def test_whatever_the_grammar_allows_is_planned_or_refused_with_a_reason(sketch):
    try:
        assert plan(read_sketch(sketch)).beats
    except BadProgram as bad:
        assert bad.problems


def test_the_grammar_can_leave_out_verbs_and_gestures():
    grammar = re.compile(to_regex(sketch_grammar(["gesture", "jump"], ["nod"])))
    allowed = [
        bool(grammar.fullmatch(each)) for each in ("jump\ngesture name=nod", "gesture name=wave", "sit")
    ]
    assert allowed == [True, False, False]


def test_words_that_were_not_understood_are_told_from_what_is_impossible():
    assert parse_sentence("waves, then gyrates").doubts.unknown == ("gyrates",)
    for text in ("waves", "gyrates, then jumps 2 m high", "does a cartwheel", "moseys 6 feet"):
        assert parse_sentence(text).doubts.unknown == ()
