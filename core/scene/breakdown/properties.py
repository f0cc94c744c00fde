"""Keeps track of a scene's props and furniture: which one is meant, who has it, and where it began."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from core.scene.breakdown.acts import acts_of
from core.scene.breakdown.mentions import STORES, Mention
from core.scene.breakdown.shapes import shape_for
from core.scene.breakdown.sheet import BLOCK, MARK, Deed, Prop, Start
from core.scene.breakdown.suiting import fits_a_pocket, is_held, kind_for, suited
from core.world.things import KINDS

_PERSONAL = ("phone", "keys", "bag", "cigarette", "glass", "mug", "cup", "plate", "pen", "umbrella")
_ORDINALS = ("", "other_", "third_", "fourth_", "fifth_", "sixth_", "seventh_", "eighth_")
_FETCHES, _LEAVES_LYING, _LETS_GO, _HANDS_ON = map(
    acts_of, ("fetches", "leaves_lying", "lets_go", "hands_on")
)
_FROM_AFAR = acts_of("travels", "postures", "looks") | {"point_toward", "nod_toward"}
"""Acts whose thing is not touched."""
_KIND_FOR = {
    **dict.fromkeys(("read", "write", "fold", "tear", "crumple", "flap", "iron", "smooth"), "letter"),
    **dict.fromkeys(("drink", "pour"), "glass"),
    **dict.fromkeys(
        ("pocket", "take_out", "bring_out", "put_away", "switch_on", "switch_off", "press", "hold_to"),
        "phone",
    ),
    **dict.fromkeys(("eat", "chop", "peel", "cut"), "apple"),
    **dict.fromkeys(("stir", "wash"), "plate"),
    **dict.fromkeys(("wear", "take_off", "dress", "undress"), "scarf"),
    **dict.fromkeys(_FROM_AFAR, MARK),
}
"""The stand-in for an unknown thing, by what is done with it."""
_STARTS: Mapping[str, Start] = {
    "take_out": "pocket",
    "take_from": "inside",
    "take_off": "worn",
    "undress": "worn",
    "slide": "either",
    "slide_to": "either",
}
"""Where a prop must have been, by the first thing that is done with it."""
_POCKETS = {
    **dict.fromkeys(("take_out", "bring_out"), ("take_out", "pick_up")),
    **dict.fromkeys(("pocket", "put_away"), ("pocket", "put_down")),
}
"""What each of these is done as, with a small thing and with a big one."""
_GOES_ON = (
    "iron",
    "type",
    "stir",
    "chop",
    "peel",
    "scrub",
    "wipe",
    "wash",
    "work_on",
    "sort",
    "count",
    "rummage",
)
LATELY = 3
"""So many of the last things named may still be "it"."""


class Properties:
    def __init__(self, known: Iterable[Prop] = ()) -> None:
        """`known` are those of a set that is already dressed."""
        self.props = {each.name: each for each in known}
        self._holders = {
            each.name: each.owner for each in self.props.values() if each.start in ("hand", "pocket", "worn")
        }
        self._owners: dict[str, str] = {}
        """Where a possessive has said whose a thing is."""
        self._away = {each.name for each in self.props.values() if each.start in ("pocket", "worn")}
        """Those that their holder has, but not in hand."""
        self._opened: dict[str, str] = {}
        """What each person has just opened, or is looking into."""
        self._worked: dict[tuple[str, str], str] = {}
        self._recent: list[str] = []
        self._at: dict[str, str] = {}
        """The furniture that each person last went to."""

    def holder(self, name: str) -> str | None:
        return self._holders.get(name)

    @property
    def opening_in_hand(self) -> set[tuple[str, str | None]]:
        return {(each.name, each.owner) for each in self.props.values() if each.start == "hand"}

    def held_by(self, who: str) -> list[Mention]:
        held = [each.name for each in self._latest_first() if self.holder(each.name) == who]
        return [self.mention(each) for each in sorted(held, key=self._away.__contains__)]

    def lately_named(self) -> list[Mention]:
        return [self.mention(each) for each in reversed(self._recent[-LATELY:])]

    def as_known(self, mention: Mention) -> Mention:
        """With the kind that it was given, if it has been used: a coat may by now be a prop."""
        name = next(
            (each.name for each in self._latest_first() if mention.name in (each.name, _base(each.name))),
            None,
        )
        if name is None or self.props[name].kind == MARK:
            return mention
        return replace(self.mention(name), noun=mention.noun)

    def last(self) -> str | None:
        """The thing that was named last."""
        return self._recent[-1] if self._recent else None

    def mention(self, name: str) -> Mention:
        kind = self.props[name].kind
        if kind in (MARK, BLOCK):
            return Mention(name, name, "", "spot" if kind == MARK else "held")
        role = "door" if kind == "window" else KINDS[kind].role
        return Mention(name, name, kind, role.replace("flat", "fixed"))

    def named(self, mention: Mention, owner: str | None, user: str | None, act: str = "") -> str:
        """The thing that the words mean, which is new unless one fits. `owner` is what a possessive says."""
        kind = mention.kind or _KIND_FOR.get(act, BLOCK)
        # A crate that is only sat on is a seat, and "the page" is that of the book in hand.
        kind = "stool" if act == "sit_on" and is_held(kind) and mention.name not in self.props else kind
        books = [
            each.name
            for each in self._latest_first()
            if "book" in each.kind + each.name and self.holder(each.name) == user
        ]
        if (
            books
            and user
            and mention.noun in ("page", "pages")
            and not mention.is_new
            and act not in ("take_from", "tear")
        ):
            return books[0]
        alike = [each for each in self._latest_first() if mention.name in (each.name, _base(each.name))]
        # Whatever was only looked at may now be picked up.
        for each in alike:
            if is_held(kind) and not is_held(each.kind) and each.name not in self._at.values():
                self.props[each.name] = replace(each, kind=kind)
        if not alike and not mention.is_new:
            alike = [each for each in self._latest_first()[:4] if each.name.endswith(mention.noun)]
            is_general = mention.noun == mention.name == kind and kind in ("bag", "box", "bottle", "book")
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
        fitting = [each for each in self._latest_first() if {each.kind, each.name} & {*kinds}]
        fitting = [each for each in fitting if not _is_unlike_its_kind(each)]
        fitting.sort(
            key=lambda each: (
                self.holder(each.name) != who,
                each.is_a_stand_in,
                each.owner != who,
                each.kind == "bottle",
            )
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

    def time_passes(self) -> None:
        """After a line, what is taken out no longer comes from what was opened before it."""
        self._opened.clear()

    def must_come_off(self, deed: Deed) -> bool:
        """Whoever "hangs up his coat", and has not had it in hand, is wearing it."""
        prop = self.props.get(deed.thing or "")
        if (
            not prop
            or prop.start
            or prop.kind not in ("coat", "hat", "scarf", "apron")
            or deed.act not in _LETS_GO
        ):
            return False
        return prop.owner == deed.who or (prop.owner is None and prop.name in ("coat", "jacket", "overcoat"))

    def last_used(self, who: str, act: str) -> str | None:
        """What they last did this work on, for "goes on ironing"."""
        return self._worked.get((who, act))

    def at(self, who: str) -> str | None:
        return self._at.get(who)

    def done(self, deed: Deed) -> Deed:
        """Takes note of a deed. Returns it as it must be done, given who has the thing."""
        for each in filter(None, (deed.thing, deed.place)):
            self.props[each] = replace(self.props[each], kind=kind_for(self.props[each], deed))
        deed = suited(deed, self.props[deed.thing], self.props.get(deed.place or "")) if deed.thing else deed
        assert deed.who
        furniture = [each for each in (deed.thing, deed.place) if each and not is_held(self.props[each].kind)]
        if furniture and deed.act not in ("look_toward", "point_toward", "nod_toward", "aim_toward"):
            self._at[deed.who] = furniture[0]
        if deed.place:
            self.lies(deed.place, self.at(deed.who), deed.who)
        if deed.thing and deed.act in _GOES_ON:
            self._worked[deed.who, deed.act] = deed.thing
        opened = self._opened.pop(deed.who, None)
        if opened and (deed.act, deed.thing) == ("close", "door") and not is_held(self.props[opened].kind):
            return replace(deed, thing=opened)
        if deed.thing and deed.act in ("open", "rummage") and self.props[deed.thing].kind in STORES:
            self._opened[deed.who] = deed.thing
        if not deed.thing or not is_held((prop := self.props[deed.thing]).kind):
            return deed
        # Someone was found with it, and now the text says that it lies on the furniture.
        if (
            furniture
            and deed.act in ("look_toward", "pick_up")
            and self.holder(prop.name) not in (None, deed.who)
        ):
            self._holders[prop.name] = None
            prop = replace(prop, start="lying", on=furniture[0]) if prop.start == "hand" else prop
            self.props[prop.name] = prop
        if (
            opened
            and prop.start is None
            and deed.act in ("bring_out", "pick_up")
            and not deed.place
            and opened != prop.name
        ):
            deed = replace(deed, act="take_from", place=opened)
        # A box, a book or a gun that goes in a pocket is a small one.
        is_small = deed.act in ("pocket", "take_out") or (deed.act == "bring_out" and prop.kind == "knife")
        if (
            is_small
            and not fits_a_pocket(prop)
            and (prop.is_a_stand_in or prop.kind in ("box", "knife", "book"))
        ):
            self.props[prop.name] = prop = replace(prop, kind="letter" if prop.kind == "book" else "keys")
        if deed.act in ("touch_thing", "tap") and (holder := self.holder(prop.name)) not in (None, deed.who):
            return replace(deed, act="reach_to", thing=None, other=holder)
        if deed.act in _POCKETS:
            deed = replace(deed, act=_POCKETS[deed.act][not fits_a_pocket(prop)])
        if deed.act == "take_off" and prop.start not in (None, "worn") and prop.name not in self._away:
            deed = replace(deed, act="wear")
        if prop.start is None and deed.act == "hold":
            self.carries(prop.name, deed.who or "")
        elif prop.start is None:
            self._first_use(prop, deed)
        if deed.act in ("pick_up", "hold", "take", "take_out") and deed.role == "acted":
            deed = self._fetched(deed, prop.name)
        self._moved(deed, prop.name)
        return deed

    def _fetched(self, deed: Deed, name: str) -> Deed:
        """From wherever the thing now is."""
        holder = self.holder(name)
        if holder not in (None, deed.who):
            return replace(deed, act="take", other=holder)
        if holder is None and deed.act == "take":
            return deed
        if holder and name not in self._away:
            return replace(deed, act="hold", other=None, role="implied")
        is_worn = self.props[name].start == "worn"
        return replace(
            deed, act="take_off" if holder and is_worn else "take_out" if holder else "pick_up", other=None
        )

    def _moved(self, deed: Deed, name: str) -> None:
        is_let_go = deed.act in _LETS_GO or deed.act in ("slide", "slide_to", "knock_over")
        if deed.act in _FROM_AFAR or (deed.act in _LEAVES_LYING and not is_let_go):
            return
        self._holders[name] = deed.other if deed.act in _HANDS_ON else None if is_let_go else deed.who
        (self._away.add if deed.act in ("pocket", "hang_up", "wear", "dress") else self._away.discard)(name)

    def _first_use(self, prop: Prop, deed: Deed) -> None:
        is_fetched = deed.act in _FETCHES or deed.act in _LEAVES_LYING or deed.act in _FROM_AFAR
        owner = deed.other if deed.act in ("take", "undress") else prop.owner if is_fetched else None
        is_anothers = owner not in (None, deed.who) and deed.act in ("take", "pick_up") and not deed.place
        owner = owner if is_anothers or deed.act == "undress" else deed.who
        start = _STARTS.get(deed.act) or ("lying" if is_fetched and not is_anothers else "either")
        source = deed.place if deed.act in _FETCHES else None
        self.props[prop.name] = replace(prop, owner=owner, start=start, on=source or self.at(owner or ""))
        self._holders[prop.name] = owner if start in ("pocket", "worn") or is_anothers else None
        self._away |= {prop.name} if start in ("pocket", "worn") else set()

    def _latest_first(self) -> list[Prop]:
        return [self.props[name] for name in dict.fromkeys([*reversed(self._recent), *self.props])]


def _is_unlike_its_kind(prop: Prop) -> bool:
    """Nobody drinks from a jar or dials on a wallet unless the script says so."""
    return prop.is_a_stand_in and (
        prop.kind == "phone" or (shape_for(prop.name, prop.kind) == "tin" and prop.name != "can")
    )


def _base(name: str) -> str:
    return next((name.removeprefix(each) for each in _ORDINALS[1:] if name.startswith(each)), name)
