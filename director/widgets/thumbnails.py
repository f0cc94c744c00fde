"""The base of the widgets that show takes as small pictures."""

from collections.abc import Callable

from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from core.scene.record.take import Take
from director.playback.playlist import Spool
from director.playback.projector import Projector
from director.text.markup import fitted
from director.widgets.half_blocks import cells, segments

RETRY_S = 0.1


class Thumbnails(ScrollView, can_focus=False):
    ALLOW_SELECT = False

    def __init__(self, projector: Projector, spool_of: Callable[[Take], Spool]) -> None:
        super().__init__()
        self.awaits_pictures = False
        self._projector, self._spool_of = projector, spool_of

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
            picture = self._projector.thumbnail(spool, (columns, rows * 2))
            if picture is not None:
                return Strip(segments(cells(picture)[row], self.app.console.color_system), columns)
            self.awaits_pictures = True
        sign = "no clip" if row == rows // 2 and not take.playable else ""
        return self._strip(Content.styled(sign.center(columns), "$faint on $surface"), columns)
