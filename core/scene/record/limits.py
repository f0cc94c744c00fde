"""Length limits on the names and other text that the director types."""

from core.base.errors import BadInput

MAX_CAST = 8
"""In the scene at once. With cuts, a file may hold any number."""
MAX_NAME = 40
MAX_SITUATION = 2000
MAX_LINE = 500
"""Also for a stage direction, a move's actions, a private note, a secret, and the line about a character."""
MAX_SEED = 2**63 - 1


def limited(text: str, what: str, limit: int, *, may_be_empty: bool = False) -> str:
    """`text` without its outer blanks. `what` opens the refusal: "A name"."""
    # Bytes that were no UTF-8 reach us as lone surrogates, which no tokenizer or exporter takes.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()
    if len(text) > limit:
        raise BadInput(f"{what} has at most {limit:,} characters, and this one has {len(text):,}.")
    if not text and not may_be_empty:
        raise BadInput(f"{what} can't be empty.")
    return text
