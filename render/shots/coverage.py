"""Lists the kinds of shot that suit a passage of a move, each with a cost."""

from collections.abc import Mapping
from dataclasses import replace

from render.shots.activity import FIERCE, STRONG, Activity
from render.shots.blocking import Blocking
from render.shots.cuts import SEEN_S, Stretch
from render.shots.wish import Wish

ESTABLISHING_FACE = 0.2
"""It is there to show where everyone is, even if that costs the first words their face."""
MANNER_S = 13.0
"""Talk is covered in one manner for this long, so that a shot and its reverse match."""
MANNERS = ("over_shoulder", "medium", "over_shoulder", "two_shot")
UNSEEN = 4.0
"""What it costs to miss a walk that matters."""
NEAR_M, SHOULDER_M = 2.6, 2.1


class Coverage:
    def __init__(
        self, blocking: Blocking, activity: Activity, least: int, asides: Mapping[Stretch, Wish]
    ) -> None:
        self._blocking, self._activity, self._least, self._asides = blocking, activity, least, asides
        self._move, self._who, self._partner = blocking.move, blocking.move.who, blocking.partner

    def wishes(self, first: int, end: int) -> list[Wish]:
        """The best first."""
        who, now, aside = self._who, slice(first, end), self._asides.get((first, end))
        everyone, pair = self._activity.everyone(first, end), (who, self._partner or who)
        together = self._partner is not None and self._activity.apart(now) < NEAR_M
        walkers = tuple(each for each in everyone if self._activity.walking[each][now].any())
        busy = tuple(each for each in everyone if each in walkers or self._activity.rising[each][now].any())
        speakers = (who, *(each.who for each in self._move.alongside))
        if self._move.transition and self._activity.establishing[first]:
            wide = Wish("wide", everyone, face=ESTABLISHING_FACE)
            wishes = [replace(wide, establishes=True), replace(wide, cost=UNSEEN)]
        elif speakers[1:]:
            is_close = together and not busy and len(speakers) == 2
            wishes = [Wish("two_shot", speakers)] * is_close + [Wish("wide", speakers, 2.0 * is_close)]
        elif self._partner and not self._blocking.is_in[who].any():
            # A voice from outside is played on the face of whoever hears it.
            wishes = [Wish("reaction", (self._partner,)), Wish("wide", everyone[1:], 1.0)]
        elif busy and who not in busy and not self._activity.establishing[now].any():
            # Whoever is spoken to, or comes or goes, must be seen. Anyone else is, unless that costs much.
            matters = any(each == self._partner or not self._blocking.is_in[each][now].all() for each in busy)
            wishes = [
                Wish("wide", everyone, 0.3 * (len(everyone) > len(busy) + 1)),
                Wish("wide", (who, *busy)),
            ]
            talk = (each for each in self._talk(first, end, together) if each.kind != "wide")
            wishes += [replace(each, cost=each.cost + (UNSEEN if matters else 1.0)) for each in talk]
            wishes = list(dict.fromkeys(wishes))
        elif walkers:
            wishes = [Wish("wide", everyone), Wish("wide", walkers, 0.7), Wish("medium", (who,), 2.5)]
            wishes += [Wish("wide", pair, 0.3)] * (self._partner is not None and len(everyone) > 2)
        elif self._activity.establishing[now].any():
            is_brief = self._blocking.speaking[now].sum() <= 1.5 * self._least
            wishes = [Wish("wide", everyone, face=ESTABLISHING_FACE if is_brief else 1.0)]
        elif self._activity.rising[who][now].any() or self._activity.turns_in_silence(now):
            wishes = [Wish("wide", pair if together else (who,)), Wish("wide", (who,), 0.5)]
            wishes += [Wish("medium", (who,), 2.0)]
        else:
            wishes = self._talk(first, end, together)
        if self._blocking.off_frame:
            # No wide shot may be able to leave the speaker out.
            wishes += [Wish("medium", (who,), 2 * UNSEEN), Wish("reaction", (who,), 2.5 * UNSEEN)]
        if aside:
            wishes = [aside, *(Wish(each.kind, each.people, each.cost + 2.5) for each in wishes)]
        return sorted(wishes, key=lambda wish: wish.cost)

    def chosen(self, kind: str, first: int, end: int) -> Wish:
        """The director's own choice, or the nearest that there are people for."""
        who, partner = self._who, self._partner
        if kind == "wide":
            return Wish(kind, self._activity.everyone(first, end))
        if kind == "reaction":
            return Wish(kind, (partner or who,))
        if kind == "insert":
            held = self._move.end.people[who].holding.values() if who in self._move.end.people else ()
            handled = (wish for _, _, wish in self._activity.handling())
            return replace(next(handled, Wish(kind, (who,), thing=next(iter(held), None))), during=None)
        if kind in ("two_shot", "over_shoulder"):
            return Wish(kind, (who, partner)) if partner else Wish("medium", (who,))
        return Wish(kind, (who,))

    def _talk(self, first: int, end: int, together: bool) -> list[Wish]:
        who, partner, now = self._who, self._partner, slice(first, end)
        manner = MANNERS[int(self._move.start.time_s // MANNER_S) % len(MANNERS)]
        costs = {"over_shoulder": 0.7, "medium": 1.0, "two_shot": 1.1, "close_up": 2.2} | {manner: 0.0}
        is_later = (
            first > 0 and self._blocking.speaking[first - 1] and not self._activity.establishing[first - 1]
        )
        is_building = self._blocking.speaking[end:].sum() >= self._least / 2
        if self._activity.gestures(now):
            costs |= {
                "close_up": 5.0,
                "medium": min(costs["medium"], 0.0 if self._activity.reaches_up(now) else 0.7),
            }
        elif (
            self._activity.strength(now) >= (FIERCE if self._activity.hands_show(now) else STRONG)
            and not is_building
        ) or (is_later and end - first < 3 * self._least):
            costs = {kind: cost + 1.4 for kind, cost in costs.items()} | {"close_up": 0.0}
        if partner and self._is_shared(first, end):
            costs = {kind: cost + 1.5 for kind, cost in costs.items()} | {"two_shot": 0.0}
        wishes = [Wish("wide", self._activity.everyone(first, end), 3.0)]
        for kind, cost in costs.items():
            if kind in ("medium", "close_up"):
                is_mute = kind == "close_up" and not self._blocking.speaking.any()
                wishes.append(Wish("reaction" if is_mute else kind, (who,), cost))
            elif partner and together and (kind == "two_shot" or self._activity.apart(now) < SHOULDER_M):
                wishes.append(Wish(kind, (who, partner), cost))
        return wishes

    def _is_shared(self, first: int, end: int) -> bool:
        """Whether both have to be seen: they touch, the line is too brief for a shot, or they react."""
        touches = any(
            (goal.kind == "meet" or (goal.who and goal.kind != "gaze")) and first <= goal.first < end
            for goal in self._move.goals
        )
        is_brief = self._move.frames < self._least and self._blocking.speaking.any()
        reacts = self._activity.reactions[self._partner or self._who][first:end] >= 1
        is_missed = not self._asides and reacts.sum() >= SEEN_S * self._move.fps
        return bool(
            touches or is_brief or (is_missed and self._activity.strength(slice(first, end)) < STRONG)
        )
