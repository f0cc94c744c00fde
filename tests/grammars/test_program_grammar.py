"""The program grammar against the reader, and both grammars under plain outlines."""

import re

import llguidance
import numpy as np
import outlines
import pytest
import torch
from outlines.types.dsl import to_regex
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

from core.models.download import download
from core.models.hub import model_folder
from core.models.profiles import find_profile
from core.program.problems import BadProgram
from core.program.reading import read_program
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
    assert len(begun) > 60
    assert bytewise.deep_copy().consume_tokens(list(begun.encode()))
