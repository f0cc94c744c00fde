"""The floor plan: add and move things, set marks, and place and face people. Then apply it all."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from core.base.errors import DirectorError
from core.scene.staging.floor_plan import FloorPlan
from core.world.set_files import MAX_NAME, find_set, set_files
from core.world.things import KINDS, SHAPES, key
from core.world.time_of_day import time_of
from director.config.keys import FLOOR_KEYS, bindings
from director.desk.notices import complain
from director.desk.session import Session
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from director.screens.new_scene import typed_path
from director.screens.picker import Pick, Picker
from director.screens.theatre import Theatre
from director.text.markup import joined, one_line, plain
from director.widgets.floor_map import FloorMap
from director.widgets.key_bar import KeyBar
from director.widgets.title_bar import TitleBar

STEP_M, STRIDE_M, TURN_DEG = 0.1, 0.5, 15
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


class Floor(Theatre[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings(*FLOOR_KEYS, "stop"),
        *(
            Binding(f"{held}{arrow}", f"nudge({x * metres}, {y * metres})", show=False)
            for arrow, (x, y) in _ARROWS.items()
            for held, metres in (("", STEP_M), ("shift+", STRIDE_M))
        ),
        Binding("tab", "choose(1)", show=False, priority=True),
        Binding("shift+tab", "choose(-1)", show=False, priority=True),
    ]

    def __init__(self, session: Session, plan: FloorPlan) -> None:
        super().__init__(session)
        self.plans, self.chosen = [plan], plan.all_names[0]
        self.title_bar, self.names, self.map = (
            TitleBar(),
            OptionList(id="names"),
            FloorMap(session.cast_colours, session.graphics.blocks),
        )
        self.names.can_focus = False
        self.jobs, self._problems = self.new_jobs(), Static(id="problems")

    @property
    def plan(self) -> FloorPlan:
        return self.plans[-1]

    def compose(self) -> ComposeResult:
        self.names.border_title, self.map.border_subtitle = (
            "tab chooses",
            "arrows or a drag move · ↓ the audience",
        )
        yield self.title_bar
        yield Horizontal(self.names, self.map, id="boards")
        yield self._problems
        names = (
            "stop",
            "apply_plan",
            "add_thing",
            "add_mark",
            "turn_left",
            "strike",
            "choose_set",
            "day_or_night",
            "take_back",
            "help",
        )
        yield KeyBar(self.session.settings, *names, stop="back")

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        plan, names = self.plan, self.plan.all_names
        self.chosen = self.chosen if self.chosen in names else names[0]
        self.names.set_options(
            Option(
                one_line(name, "bold") if name in plan.names.values() else one_line(name.replace("_", " "))
            )
            for name in names
        )
        self.names.highlighted = names.index(self.chosen)
        self.map.show(plan, self.chosen)
        where = "at {:.1f}, {:.1f}".format(*plan.where(self.chosen))
        about = (
            one_line(self.chosen.replace("_", " ")),
            one_line(f"{where}, {plan.describe(self.chosen)}", "$muted"),
        )
        title = f"Floor plan, by {time}" if (time := time_of(plan.set)) else "Floor plan"
        self.title_bar.show(joined(Content.styled(title, "bold $primary"), *about))
        self._problems.update(plain("".join(f"✗ {each}" for each in self.notices()[:1]), "$error"))

    def notices(self) -> list[str]:
        return list(self.plan.problems())

    def _change(self, change: Callable[[], FloorPlan], is_new: bool = True) -> None:
        try:
            self.plans[len(self.plans) - (not is_new) :] = [change()]
        except DirectorError as error:
            complain(self.app, error)
        self._show()

    def action_choose(self, by: int) -> None:
        names = self.plan.all_names
        self.chosen = names[(names.index(self.chosen) + by) % len(names)]
        self._show()

    def action_nudge(self, right: float, up: float, left_deg: float = 0) -> None:
        x, y, degrees = self.plan.where(self.chosen)
        self._change(partial(self.plan.move, self.chosen, x + right, y + up, degrees + left_deg))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.chosen = self.plan.all_names[event.option_index]
        self._show()

    def on_floor_map_pressed(self, event: FloorMap.Pressed) -> None:
        self.chosen = event.name
        self._show()

    def on_floor_map_dragged(self, event: FloorMap.Dragged) -> None:
        if self.chosen not in self.plan.held:
            self._change(partial(self.plan.move, self.chosen, event.x, event.y), event.is_first)

    # Commands ---------------------------------------------------------------------------------------

    def turn_left(self) -> None:
        self.action_nudge(0, 0, TURN_DEG)

    def turn_right(self) -> None:
        self.action_nudge(0, 0, -TURN_DEG)

    def strike(self) -> None:
        self._change(partial(self.plan.remove, self.chosen))

    def take_back(self) -> None:
        self.plans = self.plans[:-1] or self.plans
        self._show()

    def add_thing(self) -> None:
        def add(values: Values) -> None:
            is_mesh = values["file"].strip() or values["kind"] == "mesh"
            what = typed_path(values["file"], "the mesh's file") if is_mesh else values["kind"]
            self.plans.append(self.plan.add(what, 0, -1, name=values["name"].strip() or None))
            self.chosen = self.plan.things[-1].name

        fields = {
            "kind": Field("Kind", choices={name: name.replace("_", " ") for name in (*KINDS, *SHAPES)}),
            "name": Field("Name", "", "Optional", MAX_NAME),
            "file": Field("Mesh", "", "Or your own .glb, .gltf or .obj file"),
        }
        form = Form("Add a thing", "add", fields, check=add)
        form.AUTO_FOCUS = "Choice"  # type: ignore[misc]
        self.app.push_screen(form, lambda _: self._show())

    def add_mark(self) -> None:
        def mark(values: Values) -> None:
            self.plans.append(self.plan.mark(values["name"], 0, -1))
            self.chosen = key(values["name"])

        note = "Anyone can then be told to walk to it, or look at it."
        form = Form("Set a mark", "set", {"name": Field("Name", limit=MAX_NAME)}, note=note, check=mark)
        self.app.push_screen(form, lambda _: self._show())

    def choose_set(self) -> None:
        def change(name: str | None) -> None:
            if name:
                self._change(lambda: self.plan.in_set(find_set(name)))

        picks = [Pick(name, one_line(name.replace("_", " "))) for name in set_files()]
        self.app.push_screen(Picker("Change the set", picks, at=self.plan.set.name), change)

    def day_or_night(self) -> None:
        self._change(partial(self.plan.at_time, "day" if time_of(self.plan.set) == "night" else "night"))

    def apply_plan(self) -> None:
        if not self.jobs.label:
            self.jobs.start(
                "Arranging", partial(self.production.rearrange, self.plan), lambda _: self.dismiss(True)
            )

    def stop(self) -> None:
        if len(self.plans) == 1:
            self.dismiss(None)
            return
        question = Confirm("Leave the floor plan?", "Its changes have not been applied.", "drop them")
        self.app.push_screen(question, self._leave_if)

    def _leave_if(self, yes: bool | None) -> None:
        if yes:
            self.dismiss(None)
