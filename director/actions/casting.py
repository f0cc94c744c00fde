"""Steering characters, and changing who is in the scene."""

from functools import partial

from textual.content import Content

from core.body.look import Look
from core.body.lookbook import all_looks, find_look
from core.body.styles import REALISTIC, STYLES
from core.models.personas.lookup import find_persona
from core.models.personas.persona import Persona
from core.scene.record import cast
from core.scene.record.limits import MAX_CAST, MAX_LINE, MAX_NAME
from core.scene.record.take import Take
from core.scene.staging.floor_plan import FloorPlan
from core.world.world import USUAL_ENERGY
from director.actions.base import Hint
from director.actions.scene_group import SceneGroup
from director.desk.notices import introduce
from director.screens.compare import Compare
from director.screens.floor import Floor
from director.screens.form import Field, Form, Values
from director.screens.picker import Pick, Picker
from director.screens.sandbox import Sandbox
from director.text.markup import joined, one_line
from director.widgets.sliders import Slot

NO_PERSONA = "none"
ABOUT = "Optional: who they are, as everyone knows"
SECRET = "Optional: what they want or hide. Only they know it"
ENERGY = {0.0: "nearly still", 0.25: "contained", 0.5: "ordinary", 0.75: "lively", 1.0: "broad"}


class Casting(SceneGroup):
    def steer(self, slot: Slot, persona: str | None) -> None:
        self.desk.doses.flush()
        was = self.scene.character(slot.who)
        if slot.second:
            self.production.steer(slot.who, was.persona, was.dose, persona)
        else:
            self.production.steer(slot.who, persona, None, was.second, was.second_dose)
        self._steered()

    def set_dose(self, slot: Slot, dose: float) -> None:
        character = self.scene.character(slot.who)
        if (character.second if slot.second else character.persona) is None:
            self.presenter.show_cast()
            raise Hint(f"{character.name} has no persona to give a dose of. {self.key('persona')} picks one.")
        self.desk.doses.set(slot, dose)
        self._steered()

    def _steered(self) -> None:
        self.presenter.show_cast()
        self.presenter.show_state()

    def dose_up(self, by: int = 1) -> None:
        slot = self.desk.cast.slot
        self.set_dose(slot, self.desk.cast.cards[slot.who].doses[slot.second].stepped(by))

    def dose_down(self) -> None:
        self.dose_up(-1)

    def persona(self, slot: Slot | None = None) -> None:
        slot = slot or self.desk.cast.slot
        character, personas = self.scene.character(slot.who), self.production.personas()
        pair = character.persona, character.second
        plain_speech = Pick(NO_PERSONA, joined(one_line(NO_PERSONA, "bold"), one_line("no push", "$muted")))
        picker = Picker(
            f"{character.name}'s {'second ' * slot.second}persona",
            [plain_speech, *(_pick(each) for each in personas if each.name != pair[not slot.second])],
            at=pair[slot.second],
            placeholder="Search, or name any neuron, such as L12N100+",
            other=lambda typed: _pick(find_persona(self.production.profile.speaker, typed, personas)),
        )
        self.ask(picker, partial(self.steer, slot))

    def second(self) -> None:
        character = self.scene.character(self.desk.cast.in_focus)
        self.persona(Slot(character.id, second=character.persona is not None))

    def twin(self, take: Take | None = None, keep_line: bool = False) -> None:
        take = take or self.require_take()
        if not take.push:
            keys = f"Pick a persona with {self.key('persona')}, and make another take."
            raise Hint(f"This take had no push, so dose 0 would be the same. {keys}")

        def compare(twin: Take) -> None:
            screen = Compare(self.desk.session, take, twin, self.desk.stream.tints, offers_other_twin=True)
            self.ask(screen, partial(self.twin, take))

        label = f"Making the same {'line' if keep_line else 'move'} at dose 0"
        self.start(label, partial(self.production.twin, take, keep_line=keep_line), compare)

    def character(self, who: str | None = None) -> None:
        self.require_free()
        was = self.scene.character(who or self.desk.cast.in_focus)
        fields = {
            "name": Field("Name", was.name, limit=MAX_NAME),
            "about": Field("About", was.about, ABOUT, MAX_LINE),
            "look": Field("Look", was.look.name, choices={was.look.name: was.look.name} | _looks()),
            "style": Field(
                "Style",
                was.look.style,
                choices={name: f"{name}: {each.about}" for name, each in STYLES.items()},
            ),
            "energy": _energy(was.energy),
            "secret": Field("Secret", was.secret, SECRET, MAX_LINE),
        }

        def alter(values: Values) -> None:
            self.production.rename(was.id, values["name"])
            self.production.describe(was.id, values["about"])
            self.production.set_secret(was.id, values["secret"])
            self.production.set_energy(was.id, float(values["energy"]))

        def recast(values: Values) -> None:
            self.attempt(self.viewing.reload)
            look = find_look(was.look if values["look"] == was.look.name else values["look"])
            # A look that was saved in a style brings it along, unless another is asked for.
            if values["style"] != was.look.style or look.style == REALISTIC:
                look = look.but(style=values["style"])
            self._recast(was.id, look)

        note = "A new name holds in every turn. A new look holds from here on."
        self.ask(Form(was.name, "apply", fields, note=note, check=alter), recast)

    def _recast(self, who: str, look: Look) -> None:
        if look != (was := self.scene.character(who)).look:
            job = partial(self.production.recast, who, look)
            self.start(f"Recasting {was.name}", job, self._introduce, needs_model=False)

    def _introduce(self, character: cast.Character) -> None:
        introduce(self.desk.app, character.look)

    def sandbox(self) -> None:
        self.require_free()
        session, first = self.desk.session, self.scene.character(self.desk.cast.in_focus)

        def offer(look: Look) -> None:
            def recast(who: str) -> None:
                sandbox.dismiss(None)
                self._recast(who, look)

            picks = [
                Pick(
                    each.id, joined(one_line(each.name, "bold"), one_line(f"now {each.look.name}", "$muted"))
                )
                for each in self.scene.cast
            ]
            self.ask(Picker(f"Who looks like {look.name} from here on?", picks, at=first.id), recast)

        sandbox = Sandbox(session.projector, session.graphics, session.settings, first.look, offer)
        self.desk.app.push_screen(sandbox)

    def floor(self) -> None:
        def show(plan: FloorPlan) -> None:
            self.ask(Floor(self.desk.session, plan), lambda _: self.attempt(self.viewing.reload))

        self.viewing.come_back()
        self.start("Measuring the floor", self.production.floor_plan, show, needs_model=False)

    def add_character(self) -> None:
        self.require_free()
        if len(self.scene.cast) >= MAX_CAST:
            raise Hint(f"A scene has at most {MAX_CAST} characters.")
        fields = {
            "name": Field("Name", limit=MAX_NAME),
            "about": Field("About", "", ABOUT, MAX_LINE),
            "look": Field("Look", choices={"": "unlike the others"} | _looks()),
            "energy": _energy(USUAL_ENERGY),
            "secret": Field("Secret", "", SECRET, MAX_LINE),
        }

        def check(values: Values) -> None:
            cast.free_name(values["name"], (each.name for each in self.scene.cast))

        def add(values: Values) -> None:
            wish = cast.Casting(
                values["name"],
                values["look"] or None,
                about=values["about"],
                secret=values["secret"],
                energy=float(values["energy"]),
            )
            self.viewing.come_back()
            self.start(
                f"Bringing in {wish.name}",
                partial(self.production.add_character, wish),
                self._introduce,
                needs_model=False,
            )

        self.ask(Form("A new character", "add", fields, check=check), add)


def _energy(now: float) -> Field:
    steps = sorted(({now: "as set"} | ENERGY).items())
    return Field("Energy", str(now), choices={str(value): f"{value:g}: {words}" for value, words in steps})


def _looks() -> dict[str, str]:
    return {name: f"{name}, aged {look.age_years}" for name, look in all_looks()[0].items()}


def _pick(persona: Persona) -> Pick:
    doses = "dose {:g} to {:g}".format(*persona.recommended) if persona.recommended else "dose not measured"
    facts = (one_line(each, "$faint") for each in (persona.made_of, doses) if each != persona.name)
    heading = joined(one_line(persona.name, "bold"), *facts, one_line("weak" * persona.weak, "$warning"))
    return Pick(
        persona.name, Content("\n  ").join([heading, one_line(persona.about or persona.evidence, "$muted")])
    )
