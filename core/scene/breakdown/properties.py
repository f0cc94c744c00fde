"""Keeps track of a scene's props and furniture: which one is meant, who has it, and where it began."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from core.scene.breakdown.mentions import Mention
from core.scene.breakdown.sheet import BLOCK, MARK, Deed, Prop
from core.world.things import KINDS

POCKET_SIZED = ("phone", "keys", "letter", "envelope", "pen", "cigarette")
_PERSONAL = ("phone", "keys", "bag", "cigarette", "glass", "mug", "cup", "plate", "pen", "umbrella")
_ORDINALS = ("", "other_", "third_", "fourth_", "fifth_", "sixth_", "seventh_", "eighth_")
_FETCHES = ("pick_up", "toy", "work_on", "examine")
_LEAVES_LYING = ("look_toward", "point_toward", "reach_for", "go_to", "stand_at", "slide", "slide_to", "pour")
_LETS_GO = ("put_down", "put_on", "put_floor", "throw", "drop", "slide", "slide_to")
_HANDS_ON = ("give", "throw_to")
_KIND_FOR = {
    **dict.fromkeys(("read", "examine", "write", "fold"), "letter"),
    **dict.fromkeys(("drink", "pour"), "glass"),
    **dict.fromkeys(("pocket", "take_out"), "phone"),
    **dict.fromkeys(("go_to", "stand_at", "look_toward", "point_toward"), MARK),
    "eat": "apple",
}
"""The stand-in for an unknown thing, by what is done with it."""


class Properties:
    def __init__(self, known: Iterable[Prop] = ()) -> None:
        """`known` are those of a set that is already dressed."""
        self.props = {each.name: each for each in known}
        self._holders = {each.name: each.owner for each in known if each.start in ("hand", "pocket")}
        self._owners: dict[str, str] = {}
        """Where a possessive has said whose a thing is."""
        self._recent: list[str] = []
        self._at: dict[str, str] = {}
        """The furniture that each person last went to."""

    def holder(self, name: str) -> str | None:
        return self._holders.get(name)

    def held_by(self, who: str) -> list[Mention]:
        return [self.mention(each.name) for each in self._latest_first() if self.holder(each.name) == who]

    def last(self) -> str | None:
        """The thing that was named last."""
        return self._recent[-1] if self._recent else None

    def mention(self, name: str) -> Mention:
        kind = self.props[name].kind
        role = "held" if is_held(kind) else "door" if kind == "window" else KINDS[kind].role
        return Mention(name, name, kind, role.replace("flat", "fixed"))

    def named(self, mention: Mention, owner: str | None, user: str | None, act: str = "") -> str:
        """The thing that the words mean, which is new unless one fits. `owner` is what a possessive says."""
        kind = mention.kind or _KIND_FOR.get(act, BLOCK)
        alike = [each for each in self._latest_first() if mention.name in (each.name, _base(each.name))]
        if not alike and not mention.is_new:
            alike = [each for each in self._latest_first()[:4] if each.name.endswith(mention.noun)]
            is_general = mention.noun == kind and kind in ("bag", "box", "bottle", "plate", "book")
            alike += [each for each in self._latest_first() if each.kind == kind and is_general]
        if kind in _PERSONAL and (whose := owner or (user if mention.is_new else None)):
            fitting = [
                each
                for each in alike
                if (self.holder(each.name) or self._owners.get(each.name)) in (whose, None)
            ]
            alike = fitting or alike * (len(alike) >= len(_ORDINALS))
        alike.sort(key=lambda each: self.holder(each.name) != user or user is None)
        if alike:
            name = alike[0].name
        else:
            names = (
                each + mention.name for each in (*_ORDINALS, *(f"{n}_" for n in range(len(self.props) + 1)))
            )
            name = next(each for each in names if each not in self.props)
            self.props[name] = Prop(name, kind)
        self._owners |= {name: owner} if owner else {}
        if is_held(self.props[name].kind) and not self.props[name].owner:
            self.props[name] = replace(self.props[name], owner=owner)
        self._recent = [*(each for each in self._recent if each != name), name]
        return name

    def implied(self, kinds: Sequence[str], who: str) -> str:
        """What "drinks" is done with: their own, or else one that is nobody's, or else a new one."""
        fitting = [each for each in self._latest_first() if each.kind in kinds]
        fitting.sort(
            key=lambda each: (self.holder(each.name) != who, each.owner != who, each.kind == "bottle")
        )
        is_shared = kinds[0] not in _PERSONAL
        free = [
            each for each in fitting if is_shared or (self.holder(each.name) or each.owner) in (who, None)
        ]
        noun = free[0].name if free else kinds[0]
        return self.named(
            Mention(noun, noun, free[0].kind if free else noun, "held"), None if free else who, who
        )

    def lies(self, name: str, on: str | None, owner: str | None = None) -> None:
        """As a description says, before anyone has touched it."""
        if (prop := self.props[name]).start is None and is_held(prop.kind):
            beside = self.props.get(on or "")
            on = beside.on if beside and is_held(beside.kind) else on
            self.props[name] = replace(prop, start="lying", on=on, owner=prop.owner or owner)

    def carries(self, name: str, who: str) -> None:
        """They have it in hand when they are first seen."""
        if (prop := self.props[name]).start is None and is_held(prop.kind):
            self.props[name], self._holders[name] = replace(prop, owner=who, start="hand"), who

    def at(self, who: str) -> str | None:
        return self._at.get(who)

    def done(self, deed: Deed) -> Deed:
        """Takes note of a deed. Returns it as it must be done, given who has the thing."""
        assert deed.who
        furniture = [each for each in (deed.thing, deed.place) if each and not is_held(self.props[each].kind)]
        if furniture and deed.act not in ("look_toward", "point_toward"):
            self._at[deed.who] = furniture[0]
        if not deed.thing or not is_held((prop := self.props[deed.thing]).kind):
            return deed
        if deed.act == "take_out" and prop.kind not in POCKET_SIZED:
            deed = replace(deed, act="pick_up")
        if deed.act == "pocket" and prop.kind not in POCKET_SIZED:
            deed = replace(deed, act="put_down")
        if prop.start is None:
            self._first_use(prop, deed)
        holder = self.holder(prop.name)
        if deed.act in ("pick_up", "hold", "take") and deed.role == "acted":
            is_theirs = holder not in (None, deed.who)
            is_pocketed = holder == deed.who and self.props[prop.name].start == "pocket"
            act = "take" if is_theirs else "take_out" if is_pocketed else "pick_up"
            is_done = holder == deed.who and not is_pocketed
            deed = replace(deed, act=act, other=holder if is_theirs else None)
            deed = replace(deed, act="hold", role="implied") if is_done else deed
        if deed.act in _HANDS_ON:
            self._holders[prop.name] = deed.other
        elif deed.act in _LETS_GO:
            self._holders[prop.name] = None
        elif deed.act not in _LEAVES_LYING:
            self._holders[prop.name] = deed.who
        return deed

    def _first_use(self, prop: Prop, deed: Deed) -> None:
        owner = deed.other if deed.act == "take" else prop.owner if deed.act in _FETCHES else None
        is_anothers = owner not in (None, deed.who)
        owner = owner or deed.who or ""
        if deed.act == "take_out":
            prop = replace(prop, start="pocket")
        elif is_anothers or deed.act in (*_LETS_GO[:5], *_HANDS_ON, "hold", "show", "hide", "pocket"):
            prop = replace(prop, start="either")
        else:
            is_fetched = deed.act in (*_FETCHES, *_LEAVES_LYING) and deed.act not in ("slide", "slide_to")
            prop = replace(prop, start="lying" if is_fetched else "either")
        source = deed.place if deed.act in _FETCHES else None
        self.props[prop.name] = replace(prop, owner=owner, on=source or self.at(owner))
        self._holders[prop.name] = owner if prop.start == "pocket" or is_anothers else None

    def _latest_first(self) -> list[Prop]:
        return [self.props[name] for name in dict.fromkeys([*reversed(self._recent), *self.props])]


def is_held(kind: str) -> bool:
    return kind == BLOCK or (kind != MARK and KINDS[kind].role == "held")


def _base(name: str) -> str:
    return next((name.removeprefix(each) for each in _ORDINALS[1:] if name.startswith(each)), name)
