"""People's and models' words as the desk shows them: never as markup, never as terminal codes."""

from collections.abc import Iterable, Mapping

from textual.content import Content

from director.harmless import harmless

CAST_COLOURS = 8


def plain(text: str, style: str = "") -> Content:
    """Any text, in one of our styles."""
    return Content.styled(harmless(text), style) if style else Content(harmless(text))


def one_line(text: str, style: str = "") -> Content:
    return plain(text.replace("\n", " "), style)


def joined(*parts: Content | str | None, by: str = " · ") -> Content:
    """The parts that are not empty, with a quiet sign between them."""
    kept = [one_line(part) if isinstance(part, str) else part for part in parts if part]
    return Content.styled(by, "$faint").join(kept)


def fitted(content: Content, width: int) -> Content:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    return content.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


def spread(left: Content, right: Content, width: int) -> Content:
    """One row with `right` at its far end. `left` gives way."""
    return fitted(left, width - right.cell_length) + right


class Billing:
    """Each character's name, and the colour that is theirs everywhere on the desk."""

    def __init__(self, names: Mapping[str, str] | None = None, present: Iterable[str] = ()) -> None:
        self.names = dict(names or {})
        self.present = tuple(present)

    def colour(self, who: str | None) -> str:
        return f"$cast-{list(self.names).index(who) % CAST_COLOURS}" if who in self.names else "$muted"

    def name(self, who: str | None, style: str = "bold") -> Content:
        return one_line(self.names.get(who or "", ""), f"{style} {self.colour(who)}")

    def address(self, who: str, to: str | None) -> Content:
        """Sam → Maya"""
        return joined(self.name(who), self.name(to, ""), by=" → ")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def number(value: float) -> str:
    """Two or three figures, with no exponent."""
    if abs(value) >= 100:
        return f"{value:.0f}"
    return f"{value:.{1 if abs(value) >= 10 else 2}f}".rstrip("0").rstrip(".")
