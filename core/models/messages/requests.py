"""The requests sent to the speaker and the animator, and the results that they stream back."""

from dataclasses import dataclass
from typing import Literal

from core.models.messages.guards import ALL_GUARDS, Guards
from core.models.personas.push import NO_PUSH, Push
from core.world.move import Action, Move

LINES_HEARD = 8
"""A small speaker reads this many of the last lines, and the stage directions among them."""
TEMPERATURE, MIN_P = 0.8, 0.08
"""How a line is sampled: see `decoder.Sampling`."""


@dataclass(frozen=True)
class Member:
    """A character as the speaker knows it."""

    id: str
    name: str
    about: str = ""
    posture: str = "stand"
    """One of the vocabulary's `POSTURES`. It decides which actions are possible."""
    has_seat: bool = False
    present: bool = True


@dataclass(frozen=True)
class Offer:
    """One of the vocabulary's `SET_ACTIONS` that can be done now."""

    action: Action
    metres: float = 0.0
    """To whatever it is done with."""


@dataclass(frozen=True)
class Cue:
    """All that one move depends on: the same cue, model and machine give the same move."""

    situation: str
    cast: tuple[Member, ...]
    who: str
    record: tuple[Move | str, ...] = ()
    """All of the scene that `who` was present for, oldest first. A string is a stage direction.
    From one of their moves to the next it only grows at its end, unless the scene is revised."""
    time_s: float = 0.0
    """How long the scene has played."""
    push: Push = NO_PUSH
    seed: int = 0
    """Differs for each place in the scene, character and attempt."""
    line: str | None = None
    """A line that is already written, and comes back verbatim: the model chooses only the rest.
    With an empty one, the character only acts."""
    to: str | None = None
    """Whom the character speaks to, if that is already decided."""
    avoid: tuple[str, ...] = ()
    """Lines of earlier takes of this move, which a reroll should not say again."""
    spares_of: int | None = None
    """The seed of the take that this one rerolls. Its other drafts are used first, if any will do."""
    setting: str = ""
    """What is in the set."""
    standing: str = ""
    """Who sits where and holds what."""
    offers: tuple[Offer, ...] = ()
    impossible: frozenset[str] = frozenset()
    """Actions not to offer, beside those that the posture rules out."""
    filtered: bool = True
    """Whether the word filter is on."""
    shifts: bool = False
    """Whether to measure `Token.shift`. It changes no result, and costs a little time under a push."""
    traced: bool = False
    """Whether to stream a `Trace` of the line. It costs what `shifts` does."""
    guards: Guards = ALL_GUARDS
    secret: str = ""
    """What `who` wants or hides. A cue never holds anyone else's."""
    note: str = ""
    """The director's private note to `who`, for this move only."""
    absent: tuple[tuple[str, str], ...] = ()
    """The id and name of each who is not in the cast since a cut. The record may hold their moves."""


@dataclass(frozen=True)
class Brief:
    """What an animator that writes whole programs is told."""

    english: str
    time_s: float = 0.0
    lines: tuple[str, ...] = ()
    """The record so far, as `first_person.record_rows` writes it."""
    push: Push = NO_PUSH
    seed: tuple[int, ...] = ()
    """With none, the program is the greedy one."""


@dataclass(frozen=True)
class Unread:
    """A page of a script, up to a direction that the model is to restate."""

    rows: tuple[tuple[str, ...], ...]
    """The lines of text of each, which end in a direction."""
    answers: tuple[str, ...]
    """Of all rows but the last."""
    pattern: str
    """A regular expression for what can be acted."""
    guess: str
    """The rules' reading, in the form of an answer."""
    is_open: bool
    """Whether the rules failed, or guessed."""


@dataclass(frozen=True)
class Uncast:
    """Someone whose sex the script leaves open, with the sentence that first names them."""

    sentence: str
    who: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    words: str = ""
    """Empty where the model has no opinion."""
    probability: float = 0.0
    """That which a trained reader gives to its own words."""


@dataclass(frozen=True)
class Token:
    """A piece of text, as the model writes it.

    Several drafts of the line grow at once: show one row for each `draft` (0, 1, ...) and append to it.
    After the verdicts, the chosen draft's row goes on with the actions.
    """

    draft: int
    text: str
    shift: float | None = None
    """Log-probability under the push minus that without it, in nats; None where not measured."""
    field: Literal["line", "actions", "next", "program"] = "line"


@dataclass(frozen=True)
class Tinted:
    """A finished draft's tokens again, with the shifts that were not measured as it was written."""

    draft: int
    tokens: tuple[Token, ...]


@dataclass(frozen=True)
class Verdict:
    """How a finished draft fared. Exactly one of a move's drafts is `chosen`."""

    draft: int
    chosen: bool
    score: float
    """Higher is better; comparable only between one move's drafts that have its least fault."""
    fault: str = ""
    """Why it was ruled out, in a few words: "repeats a line". A filtered draft's text is best hidden."""


@dataclass(frozen=True)
class Trace:
    """How the chosen line was drawn."""

    seed: int
    prompt: str
    tokens: tuple[int, ...]
    texts: tuple[str, ...]
    pushed: tuple[float | None, ...]
    unpushed: tuple[float | None, ...]
    """Each token's log-probability, before any nudge; None where the grammar forced it."""
    stepped_in: tuple[str, ...]
    """Of "word_filter", "repeat_guard", "taste" and "length_limit", those that turned something down."""


SpeakerEvent = Token | Tinted | Verdict | Trace
