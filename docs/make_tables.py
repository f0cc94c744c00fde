"""Rewrites the tables of programs.md from the vocabulary: `python docs/make_tables.py`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from core.program.syntax.arguments import describe
from grammars import vocabulary as v

PAGE = Path(__file__).with_name("programs.md")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _argument(name: str, arg: v.Arg) -> str:
    default = f" ({str(arg.default).lower().removesuffix('.0')})" if arg.default is not None else ""
    return f"{f'**`{name}`**' if arg.required else f'`{name}`'} {describe(arg)}{default}"


def _controls() -> Iterable[Sequence[str]]:
    by_channels: dict[tuple[str, ...], list[str]] = {}
    for name, channels in v.CONTROLS.items():
        if name not in v.FACE_KEYS and not name.endswith(".R") and ".0" not in name:
            by_channels.setdefault(channels, []).append(name.replace(".L", ".L/R"))
    return ((_code(names), _code(channels)) for channels, names in by_channels.items())


def _body_words() -> Iterable[Sequence[str]]:
    for part, phrases in v.BODY_WORDS.items():
        for phrase, words in phrases.items() if part != "arm.R" else ():
            said = "a direction" if words == v.DIRECTIONS else ", ".join(w for w in words if "." not in w)
            yield f"`{part.replace('.L', '.L/R')}`", f"`{phrase}`", said
    for part, words in v.PLAIN_BODY_WORDS.items():
        yield f"`{part}`", "", ", ".join(words)


def tables() -> dict[str, str]:
    verbs = (
        (
            f"`{name}`",
            verb.about,
            "; ".join(_argument(*each) for each in verb.args.items()),
            str(verb.frames or ""),
        )
        for name, verb in v.VERBS.items()
    )
    gestures = (
        (f"`{name}`", each["does"], each["arms"], str(each.get("times", "")))
        for name, each in v.GESTURES.items()
    )
    emotes = ((f"`{name}`", each["does"], each["arms"]) for name, each in v.EMOTES.items())
    deliveries = ((f"`{name}`", each.english, each.about) for name, each in v.DELIVERIES.items())
    sounds = ((f"`{name}`", each.english, f"{each.seconds:g}") for name, each in v.SOUNDS.items())
    style = ((f"`{name}`", f"{s.low:g}", f"{s.neutral:g}", f"{s.high:g}") for name, s in v.STYLE.items())
    return {
        "moods": _code(v.MOODS),
        "verbs": _table(("Verb", "Does", "Arguments", "Frames"), verbs),
        "deliveries": _table(("Delivery", "Write", "Sounds and looks"), deliveries),
        "sounds": _table(("Name", "What is heard", "Seconds"), sounds),
        "gestures": _table(("Name", "Does", "Arms", "Times"), gestures),
        "emotes": _table(("Name", "Does", "Arms"), emotes),
        "faces": _code(key for key in v.FACE_KEYS if key not in v.ARKIT_SHAPES),
        "body words": _table(("Part", "Phrase", "Words"), _body_words()),
        "controls": _table(("Controls", "Channels"), _controls()),
        "style": _table(("Value", "Low", "Neutral", "High"), style),
    }


def refreshed(page: str) -> str:
    """The page with each `<!-- name -->` … `<!-- end -->` block filled in."""
    made = tables()
    block = re.compile(r"<!-- ([a-z ]+) -->.*?<!-- end -->", re.DOTALL)
    return block.sub(lambda found: f"<!-- {found[1]} -->\n\n{made[found[1]]}\n\n<!-- end -->", page)


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
