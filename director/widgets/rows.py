"""The base of the widgets that lay out their own rows of text."""

from textual.content import Content
from textual.widget import Widget


class Rows(Widget):
    """Its height comes from the stylesheet, so that a change of words never moves the rest of the desk."""

    ALLOW_SELECT = False

    def rows(self, width: int) -> list[Content]:
        raise NotImplementedError

    def render(self) -> Content:
        return Content("\n").join(self.rows(self.size.width))
