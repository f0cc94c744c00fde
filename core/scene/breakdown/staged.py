"""Puts a breakdown's scenes together, as the lines and cuts that a scene file holds."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from core.base.errors import BadInput
from core.scene.breakdown.dressing import dressed
from core.scene.breakdown.moves import moves_of
from core.scene.breakdown.sheet import Breakdown, Passage, SceneSheet
from core.scene.record.cut import Cut, cut_to_stored
from core.scene.record.limits import MAX_CAST, MAX_LINE
from core.scene.record.node import Scripted
from core.scene.script.elements import Transition
from core.world import performance
from core.world.things import Set

_FADES_OUT = re.compile(r"FADE (?:OUT|TO)|(?:CUT|SMASH(?: CUT)?) TO BLACK|BLACKOUT", re.I)
_OF_THE_PAGE = re.compile(r"\(?(?:MORE|CONTINUED)", re.I)


def require_few_enough(breakdown: Breakdown, extras: Sequence[str] = ()) -> None:
    """`extras` are those who are cast and whom the script does not name."""
    for sheet in breakdown.scenes:
        if len(cast := [*sheet.cast, *extras]) > MAX_CAST:
            which = f"scene {sheet.number} ({sheet.heading[:60]})" if sheet.heading else "this one"
            advice = " Take other scenes with --scenes." * (len(breakdown.scenes) > 1)
            raise BadInput(
                f"A scene is limited to {MAX_CAST} characters at once, "
                f"and {which} has {', '.join(cast[:20])}.{advice}"
            )


def staged(
    breakdown: Breakdown, ids: Mapping[str, str], extras: Sequence[str], set_for: Callable[[SceneSheet], Set]
) -> Iterator[Scripted]:
    """Each scene's first move has its cut. A scene with nobody in it is only told.

    `ids` are by name, and `extras` are in every scene.
    """
    require_few_enough(breakdown, extras)
    rows, told, written = list[Scripted](), list[str](), list[str]()
    for sheet in breakdown.scenes:
        transitions = [
            (all(isinstance(each, Transition) for each in sheet.items[:at]), item.text)
            for at, item in enumerate(sheet.items)
            if isinstance(item, Transition) and not _OF_THE_PAGE.match(item.text)
        ]
        written += (text for is_first, text in transitions if is_first)
        stage = dressed(sheet, set_for(sheet))
        if not (moves := moves_of(sheet, ids, stage.called)):
            told += filter(
                None, (sheet.heading, *(each.text for each in sheet.items if isinstance(each, Passage)))
            )
            continue
        positions = {ids[who]: each for who, each in stage.positions.items()}
        cast = tuple(ids[who] for who in (*sheet.cast, *extras))
        coming_in = _coming_in(written, bool(rows and rows[-1].fade_out))
        cut = Cut(
            stage.set, positions, cast, sheet.heading[:MAX_LINE], coming_in, " ".join(written)[:MAX_LINE]
        )
        rows += [replace(moves[0], cut=cut_to_stored(cut), before=(*told, *moves[0].before)), *moves[1:]]
        closing = [text for is_first, text in transitions if not is_first]
        rows[-1] = replace(rows[-1], fade_out=next(filter(_FADES_OUT.match, closing), ""))
        told, written = [], [each for each in closing if not _FADES_OUT.match(each)]
    if not rows:
        raise BadInput("Nobody speaks or does anything in these scenes.")
    yield from rows[:-1]
    yield replace(rows[-1], after=(*rows[-1].after, *told, *written))


def _coming_in(written: Sequence[str], is_from_black: bool) -> performance.Transition:
    words = " ".join(written).upper()
    return (
        "dissolve"
        if re.search("DISSOLVE|CROSS", words)
        else "fade"
        if is_from_black or "FADE" in words
        else "cut"
    )
