"""Choosing one of a study's runs to watch: a condition, then a situation."""

from collections.abc import Callable
from pathlib import Path

from textual.app import App
from textual.content import Content

from core.lab.study.folder import Showing, showings
from director.desk.situations import Wish
from director.screens.picker import Pick, Picker
from director.text.markup import counted, joined, one_line


def choose_run(app: App, folder: Path, on_wish: Callable[[Wish], object]) -> None:
    """Raises `DirectorError` if there is nothing to watch."""
    by_condition: dict[str, list[Showing]] = {}
    for each in (runs := showings(folder)):
        by_condition.setdefault(each.condition, []).append(each)
    has_seeds = len({each.seed for each in runs}) > 1

    def label(run: Showing) -> Content:
        return joined(one_line(f"seed {run.seed}" * has_seeds, "$faint"), one_line(run.situation))

    def ask_condition(at: str | None = None) -> None:
        picks = [
            Pick(name, joined(one_line(name, "bold"), one_line(counted(len(some), "run"), "$faint")))
            for name, some in by_condition.items()
        ]
        app.push_screen(Picker(f"{folder.absolute().name}: what Sam carries", picks, at=at), ask_situation)

    def ask_situation(condition: str | None) -> None:
        def chosen(scene: str | None) -> None:
            if scene is None:
                ask_condition(condition)
            else:
                on_wish(Wish(Path(scene), plays=True))

        if condition is not None:
            picks = [Pick(str(each.scene), label(each)) for each in by_condition[condition]]
            app.push_screen(Picker(f"{condition}: the situation", picks), chosen)

    ask_condition()
