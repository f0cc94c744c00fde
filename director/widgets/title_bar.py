"""The top row: what is open on the left, and on the right the model's state or the tabs."""

from textual.content import Content

from director.text.markup import spread
from director.widgets.rows import Rows


class TitleBar(Rows):
    def __init__(self, left: Content | None = None) -> None:
        super().__init__()
        self.auto_links = False
        self.left, self.right = left or Content(), Content()

    def show(self, left: Content, right: Content | None = None) -> None:
        self.left, self.right = left, right or Content()
        self.redraw()

    def rows(self, width: int) -> list[Content]:
        return [spread(self.left, self.right.truncate(width * 2 // 3, ellipsis=True).pad_left(1), width)]
