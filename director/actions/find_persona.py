"""Finding a new persona in the scene's model, from lines that the director types."""

from functools import partial

from core.base.errors import BadInput
from core.lab.neurons.in_scene import find_in_scene
from core.lab.neurons.search import Search, search_for
from core.models.personas.catalog import Taken, own_file, require_free
from core.models.personas.persona import MAX_NAME, Persona
from core.scene.record.limits import MAX_LINE
from director.actions.casting import Casting
from director.actions.scene_group import SceneGroup
from director.actions.viewing import Viewing
from director.actions.warm_up import WarmUp
from director.screens.confirm import Confirm
from director.screens.form import Field, Form, Values
from grammars.vocabulary import MOODS

NOTE = "A dozen lines work best. The search takes a minute or two, and the result goes in your own catalog."


class FindPersona(SceneGroup):
    def __init__(self, viewing: Viewing, warming: WarmUp, casting: Casting) -> None:
        super().__init__(viewing, warming)
        self._casting = casting
        self._typed: Values = {}
        """Kept, so that a search that was stopped or came out weak can be changed and run again."""
        self._warned_of: str | None = None

    def find(self) -> None:
        self.require_free()
        typed = self._typed.get
        fields = {
            "name": Field("Name", typed("name", ""), "Such as: grumpy", MAX_NAME),
            "about": Field("About", typed("about", ""), "Optional: a few words for the list", MAX_LINE),
            "mood": Field(
                "Body", typed("mood", "none"), choices={"none": "any mood"} | {each: each for each in MOODS}
            ),
            "lines": Field(
                "Lines", typed("lines", ""), "Things that they would say, one a line", is_long=True
            ),
        }
        form = Form(
            "Find a persona", "find it", fields, note=NOTE, check=self._check, on_pause=self._typed.update
        )
        self.ask(form, self._start)

    def _check(self, values: Values) -> None:
        name, model = _search(values).name, self.production.profile.speaker
        was_warned, self._warned_of = self._warned_of == name, None
        try:
            require_free(own_file(model), model, name)
        except Taken:
            self._warned_of = name
            if not was_warned:
                raise BadInput(
                    f"You have a persona called {name} already. Press ctrl+s again to replace it."
                ) from None

    def _start(self, values: Values) -> None:
        self._typed.update(values)
        search = _search(values)
        asked = self.production, search, self._warned_of == search.name
        self._warned_of = None
        self.start(f"Finding {search.name}", partial(find_in_scene, *asked), self._offer)

    def _offer(self, persona: Persona) -> None:
        slot, lines = self.desk.cast.slot, persona.figures["finder"]["lines"]
        title = f"{persona.name}: {persona.made_of} at {persona.dose:g}{', weak' * persona.weak}"
        words = "\n".join([persona.evidence, "", *(f"“{line}”" for line in lines)]).strip()
        offer = Confirm(title, words, f"give it to {self.scene.character(slot.who).name}")
        self.ask(offer, lambda _: self._casting.steer(slot, persona.name))


def _search(values: Values) -> Search:
    return search_for(values["name"], values["lines"].split("\n"), values["mood"], values["about"])
