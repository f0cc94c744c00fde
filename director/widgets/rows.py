"""The base of the widgets that lay out their own rows of text."""

from textual.content import Content
from textual.widget import Widget


class Rows(Widget):
    """Its height comes from the stylesheet, so that a change of words never moves the rest of the desk."""

    ALLOW_SELECT = False
    _drawn = Content()

    def rows(self, width: int) -> list[Content]:
        raise NotImplementedError

    def render(self) -> Content:
        self._drawn = Content("\n").join(self.rows(self.size.width))
        return self._drawn

    def redraw(self) -> None:
        """After a change of values. Painting costs far more than finding that nothing would differ."""
        before = self._drawn
        if not (self.is_mounted and self.size.width and self.render().is_same(before)):
            self.refresh()
