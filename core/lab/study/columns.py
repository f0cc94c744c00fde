"""The columns of the report's tables, and what each one means."""

from dataclasses import dataclass, replace

from core.lab.study.design import SUBJECT

WORDS_ADDED, FEWEST_USES, BEATS_SHOWN = 4, 2, 3
AUTHORS = {
    "model": "the animator wrote",
    "guided": "the planner wrote, in the mood that the model read",
    "planner": "the planner wrote, with no mood",
}
STEPS = {
    "word_filter": "the word filter turned a word down",
    "repeat_guard": "the repeat guard turned a draft down",
    "taste": "a later draft was preferred to the first",
    "retries": "the first take was replaced",
    "length_limit": "the line ran into the limit on its length",
}


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    meaning: str
    form: str = ""
    """Of its estimates. A column with none holds text or counts."""
    is_paired: bool = False
    """Whether its estimates are differences, each with its number of pairs."""


_SHARE = "{:.0%}"
_CONDITION = Column("condition", f"{SUBJECT} carries", "The condition: a persona, a control, or none.")
_LENGTH = Column("words_a_line", "Words a line", "The mean number of words in a line.", "{:.1f}")
_SHOUTS = Column("exclamations", "Exclamations", "The share of lines that end in “!”.", _SHARE)
_MOOD = (
    Column(
        "mood",
        "Plan's mood",
        "The commonest mood that the programs' plans name. It is asked of the body, not seen on it.",
    ),
    Column("mood_share", "Its share", "The share of moves whose plan names that mood.", _SHARE),
)
_LINE = Column("line", "A line", "The first line with the most of the words that the condition adds.")

WORDS = (
    _CONDITION,
    _LENGTH,
    Column("questions", "Questions", "The share of lines that end in “?”.", _SHARE),
    _SHOUTS,
    Column(
        "fluency",
        "Fluency",
        "The mean log-probability of a line's tokens, in nats, to the same model with the same prompt and no "
        "push. Nearer 0 is more fluent. Tokens that the grammar forced are left out. An unusual style lowers "
        "it as nonsense does, and a line that loops raises it, so read it beside the repeated lines.",
        "{:.2f}",
    ),
    Column(
        "words_added",
        "Words it adds",
        f"Up to {WORDS_ADDED} words, used at least {FEWEST_USES} times, whose smoothed log odds rose most "
        "against no push, or in a study without that condition, against all the others.",
    ),
    _LINE,
)
BODY = (
    _CONDITION,
    *_MOOD,
    Column(
        "style_written",
        "Style written",
        "The share of moves for which the animator wrote style numbers. Only qwen's can: "
        "any other style is mixed from the mood.",
        _SHARE,
    ),
    Column("walks", "Walks", "The number of clips with a second or more of walking."),
    Column(
        "arm_swing_deg",
        "Arm swing",
        "In those clips, the angle through which the upper arm swings from back to front while walking "
        "(5th to 95th percentile). It is of the arm whose hand is lower, as the other may be gesturing.",
        "{:.1f}°",
    ),
    Column(
        "head_drop_deg",
        "Head drop",
        "The mean angle by which the face points below the level in a clip, nods and looks included. "
        "Frames in which the body lies or is bent double are left out.",
        "{:.1f}°",
    ),
    Column(
        "beats",
        "Beats most used",
        f"The {BEATS_SHOWN} verbs performed in the most clips, each with its share of the clips.",
    ),
    Column("clean_clips", "Clean clips", "The share of moves whose first take passes every check.", _SHARE),
)
OTHERS = (_CONDITION, _LENGTH, _SHOUTS, *_MOOD, _LINE)
COUNTS = (
    _CONDITION,
    Column("moves", "Moves", "The number of moves, of both characters."),
    *(Column(f"by_{key}", f"By {key}", f"Moves whose program {how}.") for key, how in AUTHORS.items()),
    *(
        Column(key, key.replace("_", " ").capitalize(), f"Moves in which {how}.")
        for key, how in STEPS.items()
    ),
    Column(
        "repeated_lines",
        "Repeated lines",
        "Lines that repeat an earlier one of their run (five words in a row, a sentence of three, or 60% of "
        "their pairs of words), or that loop: a sentence or three words twice, a word three times running, "
        "or a few letters five times.",
    ),
)


def _paired(columns: tuple[Column, ...], *keys: str) -> tuple[Column, ...]:
    """The columns with these keys, each estimate as a difference."""
    against = Column(
        "against",
        "Against",
        "What is subtracted: no push, or the condition's own random control. Each run is paired with the run "
        "that has the same situation and seed, and n counts the pairs in which the measure applies to both. "
        "Shares differ by percentage points.",
    )
    chosen = (each for each in columns if each.key in keys)
    signed = (replace(each, form=each.form.replace(":", ":+z"), is_paired=bool(each.form)) for each in chosen)
    return (_CONDITION, against, *signed)


WORDS_PAIRED = _paired(WORDS, "words_a_line", "questions", "exclamations", "fluency")
BODY_PAIRED = _paired(BODY, "mood", "mood_share", "arm_swing_deg", "head_drop_deg", "clean_clips")
OTHERS_PAIRED = _paired(OTHERS, "words_a_line", "exclamations", "mood", "mood_share")
