"""Each character's name, and the colour that is theirs everywhere on the desk."""

from collections import Counter
from collections.abc import Mapping, Sequence

from textual.color import Color
from textual.content import Content

from core.body.look import Look
from core.body.wardrobe import SLOT_OF
from core.scene.record.cast import Character
from director.config.themes import DARK
from director.text.markup import joined, one_line

_HUES = {
    f"${name}": Color.parse(value).hsl.h for name, value in DARK.variables.items() if name.startswith("cast-")
}


class CastColours:
    """A name takes the free colour nearest to its character's clothes, so that the stage says who is who."""

    def __init__(
        self,
        names: Mapping[str, str] | None = None,
        cast: Sequence[Character] = (),
        company: Sequence[Character] = (),
    ) -> None:
        """`company` also has those whom a cut has left behind. Once all colours are taken, they repeat."""
        self.names = dict(names or {})
        self.present = tuple(each.id for each in cast)
        self.colours: dict[str, str] = {}
        for each in company or cast:
            uses = Counter(self.colours.values())
            least = min(uses[name] for name in _HUES)
            self.colours[each.id] = _nearest(each.look, [name for name in _HUES if uses[name] == least])

    def colour(self, who: str | None) -> str:
        return self.colours.get(who or "", "$muted")

    def on_dark(self, who: str) -> tuple[int, int, int]:
        """As red, green and blue, for a picture that is dark in either theme."""
        return Color.parse(DARK.variables[self.colour(who).removeprefix("$")]).rgb

    def name(self, who: str | None, style: str = "bold") -> Content:
        return one_line(self.names.get(who or "", ""), f"{style} {self.colour(who)}")

    def address(self, who: str, to: str | None, marks: str = "") -> Content:
        """Sam (O.S.) → Maya"""
        return joined(self.name(who) + Content.styled(marks, "$muted"), self.name(to, ""), by=" → ")


def _nearest(look: Look, free: Sequence[str]) -> str:
    """Of the first two garments from the top, the stronger colour is the one that is seen."""
    order = list(SLOT_OF)
    clothes = sorted(
        look.clothes, key=lambda each: order.index(each.kind) if each.kind in order else len(order)
    )
    worn = [Color.parse(each.colour) for each in clothes[:2]] or [Color.parse(look.skin)]
    hue = max(worn, key=lambda colour: max(colour.rgb) - min(colour.rgb)).hsl.h
    return min(free, key=lambda name: abs((_HUES[name] - hue + 0.5) % 1 - 0.5))
