"""Casts the people of a script, and writes a version of the script into a scene file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.body.look import Look
from core.body.lookbook import find_look, has_look
from core.models.personas.persona import Persona
from core.scene.breakdown.kin import families_of, resembling
from core.scene.breakdown.looks import tailored, traits_of
from core.scene.breakdown.screenplay import Screenplay
from core.scene.breakdown.staged import staged
from core.scene.record.cast import Casting, Character, cast_people, name_key
from core.scene.record.cut import cut_from_stored, cut_node
from core.scene.record.default_looks import look_asked
from core.scene.record.node import Node, Scripted, State
from core.scene.record.store import Store


def cast_as_written(
    screenplay: Screenplay,
    castings: Sequence[Casting],
    model: str,
    situation: str,
    present: Sequence[Character] = (),
    ids_used: int = 0,
    personas: Sequence[Persona] = (),
) -> list[Character]:
    """Whoever is given no look gets the sex, age, clothes and family that the script gives them."""
    people = {name_key(each.name): each for each in screenplay.breakdown.people}
    asked = []
    for each in castings:
        person = people.get(name_key(each.name))
        words = screenplay.corrections.people.get(person.name, "") if person else ""
        each = replace(each, look=words) if words and has_look(words) else each
        asked.append(
            replace(each, about=each.about or (person.about if person and not has_look(words or "?") else ""))
        )
    told = {name: traits_of(each) for name, each in people.items()}
    cast = cast_people(asked, model, present, ids_used, told, personas, situation, at_once=False)
    looks = {
        name_key(each.name): tailored(each.look, person)
        for each, casting in zip(cast, asked, strict=True)
        if (person := people.get(name_key(each.name))) and not look_asked(each.name, casting.look)
    }
    for family in families_of(screenplay.breakdown):
        names = {*map(name_key, family)}
        members = [each for each in (*present, *cast) if name_key(each.name) in names]
        # They take after someone whose look was chosen, if there is one.
        if first := min(members, key=lambda each: name_key(each.name) in looks, default=None):
            looks |= {name: resembling(looks[name], first.look) for name in names & {*looks}}
    return [replace(each, look=looks.get(name_key(each.name), each.look)) for each in cast]


def as_corrected(screenplay: Screenplay, name: str, was: Look) -> Look | None:
    """The look that the writer's correction names, if it names one."""
    words = screenplay.corrections.people.get(name, "")
    return find_look(words, was.style) if words and has_look(words) else None


def lines_of(screenplay: Screenplay) -> list[Scripted]:
    return list(staged(screenplay.breakdown, screenplay.ids, screenplay.extras, screenplay.set_for))


def begin_script(
    store: Store,
    screenplay: Screenplay,
    lines: Sequence[Scripted],
    looks: Mapping[str, object],
    is_unread: bool,
) -> Node:
    """Adds a version of the script, and a tree that opens as it does. Returns the node to go on from."""
    first = store.add_script(lines, screenplay.to_stored(), is_unread)
    cuts = [cut_from_stored(each.cut) for each in lines if each.cut]
    for each in cuts:
        store.put_meshes(each.set)
    cut = cut_node(cuts[0], looks)
    root = store.add_node(Node("opening", looks=looks, floor=cut.floor, state=State(script=first)), None)
    is_plain = not (cuts[1:] or cuts[0].heading or cuts[0].written) and {*looks} == {*cuts[0].cast}
    return root if is_plain else store.add_node(cut, root, is_a_step=False)
