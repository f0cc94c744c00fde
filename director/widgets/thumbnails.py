"""The base of the widgets that show takes as small pictures."""

from collections.abc import Callable

from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from core.scene.record.take import Take
from director.playback.playlist import Spool
from director.playback.projector import Projector
from director.terminal.blocks import CELL_HIGH, CELL_WIDE, fit
from director.terminal.graphics import Blocks
from director.text.markup import fitted
from director.widgets.cells import segments

RETRY_S = 0.1


class Thumbnails(ScrollView, can_focus=False):
    ALLOW_SELECT = False

    def __init__(self, projector: Projector, spool_of: Callable[[Take], Spool], blocks: Blocks) -> None:
        super().__init__()
        self.awaits_pictures = False
        self._projector, self._spool_of, self._blocks = projector, spool_of, blocks

    def on_mount(self) -> None:
        self.set_interval(RETRY_S, self._look_again)

    def _look_again(self) -> None:
        if self.awaits_pictures:
            self.awaits_pictures = False
            self.refresh()

    def _strip(self, content: Content, width: int) -> Strip:
        if width < 1:
            return Strip([])
        return Visual.to_strips(self, fitted(content, width), width, 1, self.visual_style, pad=True)[0]

    def _picture(self, take: Take, row: int, columns: int, rows: int) -> Strip:
        """One row of a take's thumbnail, or of the space kept for it."""
        spool = self._spool_of(take)
        if take.playable and self._projector.can_draw(spool):
            picture = self._projector.thumbnail(spool, (columns * CELL_WIDE, rows * CELL_HIGH))
            if picture is not None:
                (cells,) = fit(picture[row * CELL_HIGH : (row + 1) * CELL_HIGH], self._blocks)
                return Strip(segments(cells, self._blocks, self.app.console.color_system), columns)
            self.awaits_pictures = True
        sign = "no clip" if row == rows // 2 and not take.playable else ""
        return self._strip(Content.styled(sign.center(columns), "$faint on $surface"), columns)
