"""Under the editor: what may be typed at the cursor, and its range."""

from textual.content import Content

from core.program.syntax.completion import Hints
from director.text.markup import fitted, joined, one_line
from director.widgets.rows import Rows

BEFORE_CHOSEN = 2


class HintBar(Rows):
    _hints, _chosen = Hints(0, (), ""), 0

    def show(self, hints: Hints, chosen: int) -> None:
        self._hints, self._chosen = hints, chosen
        self.refresh()

    def rows(self, width: int) -> list[Content]:
        completions, first = self._hints.completions, max(self._chosen - BEFORE_CHOSEN, 0)
        words = [
            one_line(f" {each.text} ", "bold reverse $primary" if index == self._chosen else "")
            for index, each in enumerate(completions[first : first + width // 3], start=first)
        ]
        offer = Content.assemble(("tab ", "bold $primary"), *words) if words else Content()
        detail = one_line(completions[self._chosen].detail) if completions else None
        about = joined(detail, one_line(self._hints.help, "$muted"))
        return [fitted(offer, width), *about.wrap(max(width, 2))]
