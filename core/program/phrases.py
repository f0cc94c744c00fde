"""From ordinary English to a sentence."""

from core.program.blocking import Blocking
from core.program.sentence import Sentence


def parse_sentence(text: str) -> Sentence:
    """What a lone figure does for `text`. What can't be done is in the result's `unsupported`."""
    plan = Blocking()
    read_into(plan, text)
    return plan.sentence()


def read_into(plan: Blocking, text: str) -> None:
    """Add the steps for `text` to a sentence in the making."""
    plan.unsupported.append(f"{text!r}: not understood")
