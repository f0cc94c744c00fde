"""Styles text for the desk. Text from users and models is never read as markup or terminal codes."""

from textual.content import Content

from director.text.sanitize import harmless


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


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def number(value: float, unlike: float | None = None) -> str:
    """About two figures, with no exponent; more if it would otherwise read the same as `unlike`."""
    places = 0 if abs(value) >= 10 else 1 if abs(value) >= 1 else 2
    while unlike is not None and places < 4 and round(value, places) == round(unlike, places):
        places += 1
    return f"{round(value, places):g}" if places else f"{value:.0f}"
