"""The model continues a list of worked examples, under a grammar of the answers that can be acted."""

import tomllib
from functools import cache
from importlib import resources

from core.models.messages.requests import Unread
from core.models.runtime.decoder import Decoder
from core.models.runtime.history import Past
from grammars.move import one_of

LEAST_LIKELY = -5.0
"""In nats. An answer that the model itself finds less likely was forced on it by the grammar."""


def restate(decoder: Decoder, asked: Unread) -> str:
    """One of the choices, or nothing if none fits."""
    plain = decoder.reader.plain
    choices = {f" {plain(each)}\n": each for each in asked.choices}
    question = _entry(plain(asked.sentence), plain(asked.who), plain(asked.clause))
    drawing = decoder.draw([Past(_examples()), question], one_of(choices), [(0,)])
    while True:
        try:
            next(drawing)
        except StopIteration as done:
            (draft,) = done.value
            break
    return choices.get(draft.text, "") if sum(draft.logprobs.values()) >= LEAST_LIKELY else ""


def _entry(sentence: str, who: str, clause: str) -> str:
    return (
        f"Script: {sentence}\n“{clause}” means that {who}"
        if clause
        else f"Script: {sentence}\n{who} is played by"
    )


@cache
def _examples() -> str:
    table = tomllib.loads(resources.files(__package__).joinpath("examples.toml").read_text("utf-8"))
    shown = (
        f"{_entry(sentence, who, clause)} {answer}\n" for sentence, who, clause, answer in table["examples"]
    )
    return "".join((table["opening"], *shown))
