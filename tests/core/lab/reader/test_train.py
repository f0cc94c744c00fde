import re

from core.base.progress import quietly
from core.lab.reader.train import as_a_row, pages, train
from core.models.reader.restating import ARROW
from core.models.runtime.loading import open_reader
from core.models.runtime.lora import Lora
from core.scene.breakdown.wordings import pattern_for

PAGE = "Cast: Ann (she)\nAnn: Well?\nShe nods. => Ann nods\nRain. => -\n"


def test_only_the_answers_are_learnt(random_model):
    reader = open_reader(str(random_model("llama")))
    tokens, scored = as_a_row(reader, PAGE)
    learnt = [each for each, is_scored in zip(tokens, scored, strict=True) if is_scored]
    assert reader.tokenizer.decode(learnt) == " Ann nods\n -\n"


def test_training_makes_an_answer_likelier(random_model, tmp_path):
    train(model := str(random_model("llama")), tmp_path, [PAGE] * 200, quietly)
    reader, prompt = open_reader(model), [PAGE.partition(" Ann nods")[0]]
    before, after = (
        reader.read(prompt, lora=each).logprobs[0, reader.encode(" Ann nods")[0]]
        for each in (None, Lora.load(tmp_path, reader.network, reader.model))
    )
    assert after > before + 0.1


def test_every_answer_in_the_training_pages_is_one_that_the_grammar_allows():
    """An act whose wording changes must change in the pages too, and the readers be trained again."""
    pattern, count = re.compile(pattern_for(["N"])), 0
    for page in pages():
        cast = re.search("^Cast: (.*)", page, re.M)[1]
        names = sorted((re.sub(r" \(s?he\)$", "", each) for each in cast.split(", ")), key=len, reverse=True)
        anyone = re.compile(rf"(?<= )(?:{'|'.join(map(re.escape, names))})(?!\w)")
        for answer in re.findall(f"{ARROW}( .*\n)", page):
            count += 1
            assert pattern.fullmatch(anyone.sub("N", answer)), answer
    assert count > 10_000
