"""The record as the published system writes it, from one character's side. It imports nothing slow."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from core.world.move import Move

OPENS_AT = datetime(2026, 3, 3, 18, 30)
"""A scene has no date, and a real clock would make its moves differ from one run to the next."""


def time_line(time_s: float) -> str:
    """The date and the time of day, `time_s` seconds into a scene."""
    now = OPENS_AT + timedelta(seconds=time_s)
    clock = f"{now.hour % 12 or 12}:{now:%M} {'am' if now.hour < 12 else 'pm'}"
    return f"Time is Today {now:%A}, {now.day} {now:%B}, it's {clock}."


def last_step(movers: Sequence[str]) -> int:
    """The step, from 1, of the last of these characters' moves. Nobody moves twice in a step."""
    step, moved = 1, set[str]()
    for who in movers:
        if who in moved:
            step, moved = step + 1, set()
        moved.add(who)
    return step


def record_rows(
    record: Sequence[Move | str], names: Mapping[str, str], me: str, addressed: bool = False
) -> list[str]:
    """A row such as `[s2 Maya] "Hello." (waves)` for each move, and a stage direction in brackets.

    `names` are by id, and the character `me` is "I". If `addressed`, a row also says whom its line is for.
    """
    rows, movers = [], []
    for entry in record:
        if isinstance(entry, str):
            rows.append(f"({entry})")
            continue
        movers.append(entry.who)
        who = "I" if entry.who == me else names.get(entry.who, "Someone")
        if addressed and entry.to and entry.to in names:
            who += f" to {'me' if entry.to == me else names[entry.to]}"
        line = entry.line.strip().replace('"', "'")
        acts = ", then ".join(action.english(names).removesuffix(".") for action in entry.actions)
        rows.append(f"[s{last_step(movers)} {who}]" + f' "{line}"' * bool(line) + f" ({acts})" * bool(acts))
    return rows
