"""The first screen: recent scenes, finished ones, ready situations, and the way to a new one."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from core.examples import Example, examples
from core.lab.study.folder import is_study
from director.config.keys import bindings
from director.config.recent import Recent, recall
from director.config.settings import Settings
from director.desk.situations import Situation, Wish, free_path, situations
from director.screens.leaving import LeftOnce
from director.text.markup import counted, joined, one_line
from director.widgets.key_bar import KeyBar

RECENT_SHOWN = 5
LOGO = """\
╺┳┓╻┏━┓┏━╸┏━╸╺┳╸┏━┓┏━┓
 ┃┃┃┣┳┛┣╸ ┃   ┃ ┃ ┃┣┳┛
╺┻┛╹╹┗╸┗━╸┗━╸ ╹ ┗━┛╹┗╸"""
MOTTO = "A model writes the lines, real bodies act them, and you direct."
NEW, OPEN, SANDBOX = "new", "open", "sandbox"


class Start(LeftOnce[None]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("stop")

    @dataclass
    class Wished(Message):
        wish: Wish

    class Asked(Message):
        """To the app, from another screen: show this one."""

    class SandboxAsked(Message):
        pass

    def __init__(self, settings: Settings, profile: str | None, can_go_back: bool, new: Path | None) -> None:
        super().__init__()
        self._new = new
        self._settings, self._profile, self._can_go_back = settings, profile, can_go_back
        self._recent = {f"recent {n}": each for n, each in enumerate(recall().recent[:RECENT_SHOWN])}
        self._ready = {f"ready {each.stem}": each for each in situations()}
        self._finished = {f"finished {name}": each for name, each in examples().items()}
        # Those in this folder, and those that a recent scene is a run of.
        near = (*Path().glob("*/"), *(Path(each.path).parent.parent for each in self._recent.values()))
        found = dict.fromkeys(each.absolute() for each in near if is_study(each))
        self._studies = {f"study {n}": each for n, each in enumerate(found)}

    def compose(self) -> ComposeResult:
        options = [_heading("Carry on")] if self._recent else []
        options += [Option(_recent_card(each), name) for name, each in self._recent.items()]
        options += [_heading("Studies")] if self._studies else []
        options += [Option(_study_card(each), name) for name, each in self._studies.items()]
        options += [_heading("Finished scenes, to watch and continue")]
        options += [Option(_finished_card(each), name) for name, each in self._finished.items()]
        options += [_heading("Your own"), Option(" Write a new scene, or bring a script…", NEW)]
        options += [Option(" Open a scene file…", OPEN), Option(" Make a look in the sandbox…", SANDBOX)]
        options += [_heading("Ready situations")]
        options += [Option(_ready_card(each), name) for name, each in self._ready.items()]
        with Vertical(id="menu"):
            yield Static(Content.assemble((LOGO, "$primary"), "\n", (MOTTO, "$muted")), id="logo")
            yield OptionList(*options)
            yield Static(
                Content.assemble(("↑↓", "bold $primary"), " choose   ", ("enter", "bold $primary"), " open"),
                id="how",
            )
        yield KeyBar(self._settings, *(["stop"] if self._can_go_back else []), "help", "quit", stop="back")

    def on_mount(self) -> None:
        menu = self.query_one(OptionList)
        menu.styles.max_height = sum(str(each.prompt).count("\n") + 1 for each in menu.options)
        menu.highlighted = menu.get_option_index(next(iter(self._recent or self._finished)))
        if self._new:
            self.call_after_refresh(self._choose, NEW)

    def action_do(self, name: str) -> None:
        if self._can_go_back:
            self.dismiss()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._choose(event.option_id or "")

    def _choose(self, name: str) -> None:
        # The forms know the looks and the profiles, which are slow to import.
        from director.screens import new_scene

        if recent := self._recent.get(name):
            self._wish(Wish(Path(recent.path)))
        elif study := self._studies.get(name):
            self._wish(Wish(study))
        elif finished := self._finished.get(name):
            self._wish(Wish(free_path(finished.name), example=finished.name))
        elif ready := self._ready.get(name):
            self._wish(Wish(free_path(ready.stem), ready.cast, ready.text, set=ready.set))
        elif name == SANDBOX:
            self.post_message(self.SandboxAsked())
        elif name == NEW:
            self.app.push_screen(new_scene.NewScene(self._profile, self._new, self._wish))
        else:
            self.app.push_screen(new_scene.OpenScene(self._wish))

    def _wish(self, wish: Wish) -> None:
        self.post_message(self.Wished(wish))


def _heading(words: str) -> Option:
    return Option(Content.styled(f"\n {words}", "bold $faint"), disabled=True)


def _card(title: Content, words: str) -> Content:
    return Content.assemble(" ", title, "\n   ", one_line(words, "$muted"))


def _recent_card(scene: Recent) -> Content:
    facts = (one_line(each, "$faint") for each in (counted(scene.turns, "turn"), scene.cast))
    return _card(joined(one_line(Path(scene.path).name, "bold"), *facts), scene.situation)


def _study_card(folder: Path) -> Content:
    return _card(
        one_line(folder.name, "bold"), "Pick a condition and a situation, watch the run, and add turns."
    )


def _finished_card(scene: Example) -> Content:
    cast = one_line(", ".join(each["name"] for each in scene.cast), "$faint")
    return _card(joined(one_line(scene.title, "bold"), cast), scene.situation)


def _ready_card(ready: Situation) -> Content:
    cast = one_line(", ".join(each.name for each in ready.cast), "$faint")
    return _card(joined(one_line(ready.title, "bold"), cast), ready.text)
