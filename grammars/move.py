"""The grammar of a move, as `outlines` terms: the addressee, the line, the actions, and who answers.

    ` (to Maya): One more cup, then!⏎(turns to Maya, then waves)⏎Maya (to`

It continues the scene's transcript after the speaker's name. Names are matched literally, whatever characters
they contain.
"""

from collections.abc import Collection, Iterable, Sequence

from outlines.types import Regex
from outlines.types.dsl import Alternatives, String, Term

from grammars.vocabulary import ACTIONS

MAX_LINE = 160
"""Characters in a line that a model writes."""
THEN = ", then "
_LATIN = "A-Za-zÀ-ÖØ-öø-ÿ"


def one_of(texts: Iterable[str]) -> Term:
    return Alternatives([String(text) for text in texts])


def addresses(others: Sequence[str]) -> list[str]:
    """How a line to each of the other characters opens."""
    return [f" (to {name}):" for name in others]


def line_grammar(names: Sequence[str] = (), lead: str = " ", closing: str = "\n") -> Term:
    """Speech that starts and ends as sentences do. It may use any letter that one of `names` does."""
    letters = "".join(sorted({char for name in names for char in name if char > "ÿ" and char.isalpha()}))
    inner = f"[{_LATIN}{letters}0-9 ,.!?;'’$£€%—-]"
    return Regex(f"{lead}[A-ZÀ-ÖØ-Þ{letters}]{inner}{{1,{MAX_LINE - 2}}}[.!?]{closing}")


def action_phrases(kinds: Collection[str], others: Sequence[str]) -> list[str]:
    """Each way to write one of the `ACTIONS` named in `kinds`."""
    return [
        phrase.replace("{who}", name)
        for kind, phrase in ACTIONS.items()
        if kind in kinds
        for name in (others if "{who}" in phrase else [""])
    ]


def actions_grammar(kinds: Collection[str], others: Sequence[str], offers: Sequence[str] = ()) -> Term:
    """`offers` are the phrases of what the set allows just now."""
    action = one_of([*action_phrases(kinds, others), *offers])
    return String("(") + action + (String(THEN) + action).optional() + String(")\n")


def answerers(others: Sequence[str]) -> list[str]:
    """How the next line opens, for each of the other characters."""
    return [f"{name} (to" for name in others]


def move_grammar(
    names: Sequence[str], who: str, kinds: Collection[str] = ACTIONS.keys(), offers: Sequence[str] = ()
) -> Term:
    """A whole move by `who`, one of `names`. With fewer than three people there is nobody to choose."""
    others = [name for name in names if name != who]
    middle = line_grammar(names) + actions_grammar(kinds, others, offers)
    if len(others) < 2:
        return middle
    return one_of(addresses(others)) + middle + one_of(answerers(others))
