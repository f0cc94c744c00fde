"""The program grammar against the reader, and both grammars under plain outlines."""

import re

import llguidance
import numpy as np
import outlines
import pytest
import torch
from outlines.types.dsl import to_regex
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

from core.models.weights.download import download
from core.models.weights.hub import model_folder
from core.models.weights.profiles import find_profile
from core.program.problems import BadProgram
from core.program.syntax.parse import read_program
from grammars.move import move_grammar
from grammars.program import program_grammar
from grammars.vocabulary import VERBS

PROGRAM = """\
happy at 0.7: walk_to; gesture; pose
24 260 11 0.25
style speed_ms=1.2 lean_deg=-4
walk_to ahead=1.5 right=1 @0
gesture name=wave side=R times=2 +b0 40
pose +b1
 at 10 arm.R upper out, forearm up; head rot 0,20,0
key smile value 30 0.5 hold
"""


@pytest.fixture(scope="module")
def bytewise():
    """A matcher of the program grammar whose tokens are single bytes."""
    grammar = llguidance.LLMatcher.grammar_from_regex(to_regex(program_grammar()))
    return llguidance.LLMatcher(llguidance.LLTokenizer("byte"), grammar, log_level=0)


def accepts(matcher, text):
    matcher = matcher.deep_copy()
    return matcher.consume_tokens(list(text.encode())) and matcher.is_accepting()


def test_a_program_that_the_reader_takes_is_accepted(bytewise):
    assert len(read_program(PROGRAM).beats) == 3
    assert accepts(bytewise, PROGRAM)


@pytest.mark.parametrize(
    ("good", "bad"),
    [("wave", "moonwalk"), ("=1.2", "=1.9"), ("+b0", "+b1"), ("0,20,0", "0,81,0"), ("24 260", "23 260")],
)
def test_a_wrong_name_number_or_order_is_refused(bytewise, good, bad):
    assert not accepts(bytewise, PROGRAM.replace(good, bad))


@pytest.mark.parametrize(
    "rest",
    [
        "style\nidle @0 36",
        "style speed_ms=0.975 cadence_spm=109.4 lean_deg=-0.0 arm_swing=1.0\nwalk distance=1.3 speed=0.9 @0",
        "style\nturn deg=-45.0 @0\nlook_at target=-0.0,-2.125,1.55 amount=0.8 +b0 36",
        "style\nwalk_to target=1.0,-0.0 speed=1.1 @0\nrun distance=3.0 speed=3.0 +b0\nrun_to target=0,-9 +b1",
        "style\njump height=0.25 distance=0.5 @0\ncrouch +b0 48\nkneel +b1\nsit +b2\nlie +b3",
        "style\nexpress keys=blink:0.2,smile:0.625,brows_up:1.0,frown:0.0,jaw_open:1 onset=6 offset=8 @0 40",
        "style\nhand side=both shape=fist amount=1.0 @0 24\nreach side=R target=-0.2,-0.4,1.28 hold=12 +b0",
        "style\npose @0 40\n at 10 arm.R upper out, forearm up",
        "style\nidle @0 36\nkey head rot 12 -0.0,0,18.125",
        "style\nidle @0 36\nkey smile value 4 0.5\nkey f_index.L curl 6 1.0 free\nkey head rot 9 0,5,0 hold",
    ],
)
def test_the_published_animator_s_forms_are_read_and_can_end_with_no_newline(bytewise, rest):
    text = f"proud at 0.45: idle\n24 900 7 0.3\n{rest}"
    assert accepts(bytewise, text) and read_program(text).beats


def test_at_most_eight_beats(bytewise):
    assert accepts(bytewise, "neutral: idle\n" + "idle\n" * 8)
    assert not accepts(bytewise, "neutral: idle\n" + "idle\n" * 9)


def test_random_walks_end_and_have_only_faults_that_a_grammar_cannot_see(bytewise):
    random, verbs = np.random.default_rng(0), set()
    for _ in range(60):
        matcher, text = bytewise.deep_copy(), bytearray()
        while not matcher.is_stopped():
            bits = np.unpackbits(np.frombuffer(matcher.compute_bitmask(), np.uint8), bitorder="little")
            text.append(random.choice(np.flatnonzero(bits[:256])))
            matcher.consume_token(text[-1])
        verbs |= {line.split()[0] for line in text.decode().splitlines()}
        try:
            read_program(bytes(text))
        except BadProgram as bad:
            assert all(re.search("twice|past|already has", each.message) for each in bad.problems), bad
    assert verbs >= {name for name, verb in VERBS.items() if not verb.needs}


@pytest.fixture(scope="module")
def outlines_model():
    name = find_profile("tiny").speaker
    list(download(name))
    tokenizer = AutoTokenizer.from_pretrained(model_folder(name))
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    return outlines.from_transformers(
        LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)), tokenizer
    )


def test_plain_outlines_writes_under_both_grammars(outlines_model, bytewise):
    move = move_grammar(["Sam", "Zoë (2)", "李雷"], "Sam")
    with torch.compiler.set_stance("force_eager"):
        moved = outlines_model("Sam", move, backend="llguidance", max_new_tokens=400)
        begun = outlines_model("Program:", program_grammar(), backend="llguidance", max_new_tokens=60)
    assert move.matches(moved)
    assert len(begun) > 60 or accepts(bytewise, begun)
    assert bytewise.deep_copy().consume_tokens(list(begun.encode()))
