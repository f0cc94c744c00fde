"""Asks the model who would play someone, where the script leaves their sex open."""

from core.base.progress import finish
from core.models.messages.requests import Answer, Uncast
from core.models.runtime.decoder import Decoder
from grammars.move import one_of

_SHOWN = (
    ("IDA LUNDQVIST (50s) locks up.", "Ida", "a woman"),
    ("Enter HAL, 30, late.", "Hal", "a man"),
    ("Under the table, POPPY (7) counts coins.", "Poppy", "a girl"),
    ("OWEN, twelve, waits with a trombone.", "Owen", "a boy"),
)


def cast(decoder: Decoder, asked: Uncast) -> Answer:
    plain = decoder.reader.plain
    shown = "".join(f"{_entry(sentence, who)} {answer}\n" for sentence, who, answer in _SHOWN)
    choices = one_of(f" {each}\n" for each in asked.choices)
    (draft,) = finish(decoder.draw([shown, _entry(plain(asked.sentence), plain(asked.who))], choices, [(0,)]))
    return Answer(draft.text.strip())


def _entry(sentence: str, who: str) -> str:
    return f"Script: {sentence}\n{who} is played by"
