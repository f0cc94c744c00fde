"""Whom the camera takes a move to be about, when its speaker is heard and not seen."""

from dataclasses import replace

from core.world.performance import Performance


def off_frame(move: Performance) -> list[str]:
    """Those who speak off screen although they are on the stage throughout. No shot should show them."""
    said = (each.who for each in move.lines if each.unseen == "off")
    return [who for who in said if move.start.people[who].present and move.end.people[who].present]


def in_frame(move: Performance) -> list[str]:
    """Those whom a shot may show, who may be nobody."""
    return [who for who in move.on_stage if who not in off_frame(move)]


def subject_of(move: Performance) -> str:
    """The mover if they are seen. Or else whoever speaks along with them, acts, is spoken to, or is there."""
    seen = in_frame(move)
    speakers = (each.who for each in move.alongside if not each.unseen)
    return next((who for who in (move.who, *speakers, *move.others, move.to, *seen) if who in seen), move.who)


def as_filmed(move: Performance) -> Performance:
    """The move as its subject's own, with only the lines that are seen to be spoken."""
    if not (move.unseen or move.alongside):
        return move
    who, seen = subject_of(move), in_frame(move)
    lines = {each.who: each for each in move.lines if not each.unseen and each.who in seen}
    own, spans = lines.pop(who, None), {move.who: move.spans, **move.others}
    return replace(
        move,
        who=who,
        to=next(iter(lines), move.to if who == move.who else None),
        speech=own.speech if own else None,
        alongside=tuple(lines.values()),
        unseen=None,
        spans=spans.get(who, ()),
        others={each: spans[each] for each in seen if each in spans and each != who},
        goals=tuple(
            replace(goal, who=None if whose == who else whose)
            for goal in move.goals
            if (whose := goal.who or move.who) in seen
        ),
    )
