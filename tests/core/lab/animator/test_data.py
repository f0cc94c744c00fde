import re
from itertools import islice
from random import Random

import pytest
from outlines.types.dsl import to_regex

from core.base.errors import BadInput
from core.lab.animator.data import generate
from core.lab.animator.data.deeds import deed_sentence
from core.lab.animator.data.example import Example
from core.lab.animator.data.held_out import HeldOut, fixed_prompts, unseen
from core.lab.animator.data.sentences import sentence
from core.lab.animator.evaluate.scoring import score_sketch
from core.lab.animator.train.rejection import Trial, lessons
from core.lab.judge.asks import MOVEMENT_WAYS, Ask, Prompt, prompt_lines, read_prompts
from grammars.shorthand import MOVEMENTS, OPTIONS
from grammars.sketch import sketch_grammar
from grammars.vocabulary import GESTURES


def test_sentences_cover_the_language_and_their_sketches_are_in_its_grammar():
    chance, grammar = Random(0), re.compile(to_regex(sketch_grammar()))
    examples = [sentence(chance) for _ in range(3000)]
    sketches = "\n".join(each.sketch for each in examples)
    assert set(re.findall(r"^(?:with )?(\w+)", sketches, re.MULTILINE)) == set(MOVEMENTS)
    assert set(re.findall(r"name=(\w+)", sketches)) == set(MOVEMENT_WAYS["gesture"])
    assert {ask.do for each in examples for ask in each.asks} == set(MOVEMENT_WAYS)
    assert [each.text for each in examples if set(re.sub(" -?> ", " ", each.text)) & set("~${}<>|[]")] == []
    assert [each.sketch for each in examples if not grammar.fullmatch(each.sketch)] == []


def test_sentences_about_deeds_cover_the_rest_of_the_language():
    chance, grammar = Random(0), re.compile(to_regex(sketch_grammar(OPTIONS, names=True)))
    examples = [deed_sentence(chance) for _ in range(1500)]
    sketches = "\n".join(each.sketch for each in examples)
    assert set(OPTIONS) - set(re.findall(r"^\w+", sketches, re.MULTILINE)) - set(MOVEMENTS) == {"clip"}
    assert {*re.findall(r"name=(\w+)", sketches), *MOVEMENT_WAYS["gesture"]} == set(GESTURES)
    assert [each.text for each in examples if set(re.sub(" -?> ", " ", each.text)) & set("~${}<>|[]^")] == []
    assert [each.sketch for each in examples if not grammar.fullmatch(each.sketch)] == []


@pytest.mark.parametrize(
    ("sketch", "faults"),
    [
        ("drink target=mug\ngesture name=roll_eyes", ()),
        ("drink target=glass\ngesture name=roll_eyes", ("not seen: drink mug", "not asked for: drink")),
        (
            "gesture name=roll_eyes\ndrink target=mug",
            ("not seen: gesture roll_eyes", "not asked for: gesture"),
        ),
    ],
)
def test_a_deed_is_judged_by_its_thing_and_its_turn(sketch, faults):
    asks = Ask(do="drink", target="mug"), Ask(do="gesture", way="roll_eyes")
    assert score_sketch(sketch, asks).faults == faults


def test_the_room_is_set_as_a_prompt_needs_to_find_it():
    asks = (Ask(**{"do": "take", "target": "keys", "from": "Maya"}),)
    assert score_sketch("take target=keys from=them", asks).does_it
    assert len(business := fixed_prompts("business")) == 100
    assert not any(unseen().allows(each.text) for each in business)


def test_a_batch_follows_from_its_seed():
    rows, again, other = (generate.generate(seed, 12, generate.Mix(0.2, 0.4)) for seed in "aab")
    assert len(rows) == 12 and rows == again != other
    assert [Example.from_json(row).to_json() for row in rows] == rows


def test_what_fails_a_check_or_the_judge_or_is_held_out_stays_out(monkeypatch):
    jump, held_out = (Ask(do="jump"),), next(each for each in fixed_prompts("test") if each.held_out)
    drawn = [
        Example("does not compile", "walk distance=50 speed=0.3\n" * 8, jump),
        Example("fails a check", "jump height=0.12\nwith gesture name=cross_arms"),
        Example("does something else", "gesture name=nod", jump),
        Example(f"first {held_out.held_out[0]}", "jump", jump),
        Example("ok", "jump", jump),
    ]
    assert score_sketch(drawn[1].sketch).failed
    monkeypatch.setattr(generate, "sentence", lambda _: drawn.pop(0))
    assert [each.text for each in islice(generate.loose_examples(Random(0)), 1)] == ["ok"]


def test_half_of_the_fixed_prompts_have_a_wording_that_training_never_sees():
    test, tuning = fixed_prompts("test"), fixed_prompts("tuning")
    new = [each for each in test if each.group == "new"]
    assert (len({each.text for each in test}), len(new)) == (196, 98)
    assert all(each.held_out and all(clause in each.text for clause in each.held_out) for each in new)
    assert not {each.text for each in test} & {each.text for each in tuning}
    assert not any(unseen().allows(each.text) for each in (*test, *tuning))


def test_a_held_out_clause_is_known_in_any_tense_and_person():
    held = HeldOut([Prompt(text="He shook his weary head.", asks=(), held_out=("shook his weary head",))])
    texts = ("Jumps, then shakes her weary head twice", "shaking the weary head", "shakes her head")
    assert [held.allows(each) for each in texts] == [False, False, True]


def test_a_round_teaches_the_tries_that_passed_and_dwells_on_hard_prompts():
    trials = [
        Trial(Example("easy", "teacher"), ("a", "b", "b"), 3),
        Trial(Example("hard", "teacher"), ("c",), 3),
        Trial(Example("too hard", "teacher"), (), 3),
    ]
    assert [each.sketch for each in lessons(trials)] == ["b", "c", "c", "teacher", "teacher"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no prompts"),
        (b"\xff\xfe\x00", "is not text"),
        (b'\n{"text": "jumps"', "line 2"),
        (b'{"text": "jumps", "asks": [{"do": "jmup"}]}', "did you mean 'jump'"),
        (b'{"text": "", "asks": []}', "text"),
    ],
)
def test_a_bad_file_of_prompts_names_its_fault(tmp_path, content, cause):
    (tmp_path / "p.jsonl").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        read_prompts(tmp_path / "p.jsonl")


def test_a_prompt_may_hold_any_character(tmp_path):
    prompts = [Prompt(text="jumps\u2028high\x85", asks=(Ask(do="jump"),))]
    (tmp_path / "p.jsonl").write_bytes(b"\xef\xbb\xbf" + prompt_lines(prompts).replace("\n", "\r\n").encode())
    assert read_prompts(tmp_path / "p.jsonl") == prompts
