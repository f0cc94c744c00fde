"""A model's personas: listing, finding, inspecting, adding and judging them."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from core.base.errors import BadInput
from director.commands.common.options import Debug, Json, Model, Profile, numbers
from director.commands.common.terminal import can_ask, print_json, say, tell, watch

if TYPE_CHECKING:
    from core.lab.neurons.api import Workshop
    from core.models.personas.persona import Persona

neurons = Typer(help="A model's persona neurons.", rich_markup_mode=None)

Catalog = Annotated[
    Path | None, Option("--catalog", metavar="FILE", help="In place of your own catalog.", readable=False)
]
About = Annotated[str, Option(metavar="TEXT", help="A few words, shown beside its name.")]
Replace = Annotated[bool, Option("--replace", help="Overwrite a persona of yours that has this name.")]


def _named(profile: str | None, model: str | None, catalog: Path | None) -> str | None:
    """A catalog that is named says whose personas it holds."""
    from director.commands.common.choosing import profile_of_catalog

    return profile if profile or model is not None else profile_of_catalog(catalog)


@contextmanager
def _workshop(
    profile: str | None,
    model: str | None,
    catalog: Path | None,
    replace: bool = False,
    personas: Sequence[str] = (),
) -> Iterator["Workshop"]:
    """`personas` are those that the command works on."""
    from core.lab.neurons.api import Workshop
    from core.models.client import Models
    from director.commands.common.choosing import settle_model

    chosen = settle_model(_named(profile, model, catalog), model, personas)
    with closing(Models(chosen)) as models:
        yield Workshop(chosen.speaker, models, catalog, replace)


def _describe(persona: "Persona", with_lines: bool = False) -> None:
    doses = "{:g} to {:g}".format(*persona.recommended) if persona.recommended else "range not measured"
    weak = "  weak" if persona.weak else ""
    say(f"{persona.name}  {persona.made_of}  dose {persona.dose:g} ({doses}){weak}")
    figures = persona.figures.get("judge") or persona.figures.get("finder") if with_lines else None
    rows = [" ".join(map(str, persona.axes)) * (persona.kind == "blend"), persona.evidence]
    for row in (*rows, *(f"“{line}”" for line in (figures or {}).get("lines", ()))):
        if row:
            say(f"    {row}")


def _list_candidates(persona: "Persona") -> None:
    if candidates := persona.figures.get("finder", {}).get("candidates"):
        say("    Candidates, best first:")
        for each in candidates:
            mood = f"  {persona.mood} {each['mood']:.0%}" * bool(persona.mood)
            say(f"      {each['neuron']:<11} score {each['score']:.2f}{mood}")


def _saved(personas: Sequence["Persona"], workshop: "Workshop", as_json: bool, as_list: bool) -> int:
    """The exit status is 1 if any is weak."""
    if as_json:
        rows = [{**each.to_json(), "catalog": str(workshop.file)} for each in personas]
        print_json(rows if as_list else rows[0])
    else:
        for each in personas:
            _describe(each, with_lines=True)
            if "judge" not in each.figures:
                _list_candidates(each)
        if any(workshop.has(each.name) for each in personas):
            say(f"Saved in {workshop.file}.")
        elif not personas:
            say(f"{workshop.file} has them all already.")
    return int(any(each.weak for each in personas))


@neurons.command("list")
def list_neurons(
    profile: Profile = None, model: Model = None, as_json: Json = False, debug: Debug = False
) -> None:
    """List a model's personas. Loads no model."""
    from core.models.default_model import choose_model
    from core.models.personas.catalog import catalog

    choice = choose_model(profile, model, can_ask=can_ask())
    speaker = choice.profile.speaker
    if choice.why:
        tell(choice.notice)
    personas = catalog(speaker)
    if as_json:
        print_json([each.to_json() for each in personas])
        return
    say(f"{speaker}:" if personas else f"{speaker} has no catalog. `director neurons find --all` makes one.")
    for each in personas:
        _describe(each)


@neurons.command()
def find(
    name: Annotated[str | None, Argument(metavar="[NAME]")] = None,
    file: Annotated[
        Path | None,
        Argument(metavar="[FILE]", help="Example lines, one a line; - is standard input.", readable=False),
    ] = None,
    examples: Annotated[
        Path | None, Option("--examples", "--lines", metavar="FILE", help="The same as FILE.", readable=False)
    ] = None,
    line: Annotated[list[str] | None, Option(metavar="TEXT", help="One more example line.")] = None,
    mood: Annotated[str | None, Option(metavar="MOOD", help="That the body should show.")] = None,
    about: About = "",
    single: Annotated[bool, Option("--single", help="Find one neuron, and never a blend.")] = False,
    every: Annotated[
        bool, Option("--all", help="Find those of the thirteen that are not yet saved.")
    ] = False,
    replace: Replace = False,
    catalog: Catalog = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Find a persona from example lines, and save it. The thirteen have lines of their own."""
    from core.lab.neurons.search import read_lines, search_for, shipped_personas

    files = [Path("/dev/stdin") if str(each) == "-" else each for each in (file, examples) if each]
    if every == bool(name) or (every and (files or line or mood or about)):
        raise BadInput("Name one persona, or give --all with no lines, mood or --about.")
    lines = [*(each for path in files for each in read_lines(path)), *(line or ())] if files or line else None
    searches = [
        search_for(each, lines, mood, about, single) for each in ([name] if name else shipped_personas())
    ]
    with _workshop(profile, model, catalog, replace) as workshop:
        searches = [each for each in searches if name or replace or not workshop.has(each.name)]
        return _saved(watch(workshop.find(searches)) if searches else [], workshop, as_json, every)


@neurons.command()
def inspect(
    name: Annotated[str, Argument(metavar="NEURON", help="Such as L24N1825+, or a persona's name.")],
    doses: Annotated[
        list[str] | None, Option("--doses", "--dose", metavar="D,D…", help="By default, 0 to twice its own.")
    ] = None,
    lines: Annotated[int, Option(metavar="N", help="At each dose.")] = 4,
    unfiltered: Annotated[bool, Option("--unfiltered", help="Show slurs and obscenities too.")] = False,
    catalog: Catalog = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Show the text on which a neuron fires most, and what each dose of it does."""
    from core.models.personas.push import parse_dose
    from director.commands.research.inspection_text import inspection_rows

    with _workshop(profile, model, catalog, personas=[name]) as workshop:
        found = watch(workshop.inspect(name, numbers(doses, "--doses", parse_dose), lines, not unfiltered))
    if as_json:
        print_json({"name": name, "model": workshop.model, **asdict(found)})
    else:
        for row in inspection_rows(found):
            say(row)


@neurons.command()
def add(
    name: Annotated[str, Argument(metavar="NAME")],
    sources: Annotated[
        list[str],
        Argument(metavar="SOURCE…", help="Neurons such as L24N1825+, or a .npy, .safetensors or .gguf."),
    ],
    layer: Annotated[int | None, Option(metavar="N", help="Where a vector is added, counted from 0.")] = None,
    key: Annotated[str | None, Option(metavar="NAME", help="Which tensor, if the file has several.")] = None,
    row: Annotated[int | None, Option(metavar="N", help="Which row of a matrix, counted from 0.")] = None,
    layers: Annotated[
        str | None, Option(metavar="FIRST-LAST", help="Which layers, if the file has a vector for each.")
    ] = None,
    dose: Annotated[
        float | None, Option(metavar="D", help="The one that it takes when none is given.")
    ] = None,
    about: About = "",
    replace: Replace = False,
    catalog: Catalog = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Make your own neuron or vector a persona. Name the model that it is from."""
    from core.models.default_model import needs_profile
    from core.models.weights.profiles import named_profile

    if not named_profile(_named(profile, model, catalog), model):
        raise needs_profile("A neuron or a vector")
    with _workshop(profile, model, catalog, replace) as workshop:
        adding = workshop.add(name, sources, layer, key=key, row=row, layers=layers, dose=dose, about=about)
        return _saved([watch(adding)], workshop, as_json, as_list=False)


@neurons.command()
def judge(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]…", help="By default, all of them.")] = None,
    claim: Annotated[
        str | None, Option(metavar="TEXT", help="What should hold of each line: 'The speaker is grumpy.'")
    ] = None,
    classifier: Annotated[str | None, Option(metavar="MODEL", help="Another model of entailment.")] = None,
    catalog: Catalog = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> int:
    """Have a second model judge personas against no push and random directions."""
    from core.lab.neurons.api import CLASSIFIER
    from core.models.weights.profiles import find_profile

    named = find_profile(model=classifier or CLASSIFIER).speaker
    with _workshop(profile, model, catalog, personas=names or ()) as workshop:
        return _saved(watch(workshop.judge(names or (), named, claim)), workshop, as_json, as_list=True)


@neurons.command()
def remove(
    name: Annotated[str, Argument(metavar="NAME")],
    catalog: Catalog = None,
    profile: Profile = None,
    model: Model = None,
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Take a persona out of your catalog. Scenes that use it keep their own copy."""
    from core.models.default_model import choose_model
    from core.models.personas.catalog import own_file, remove_persona
    from core.models.personas.persona import persona_name

    name = persona_name(name)
    speaker = choose_model(_named(profile, model, catalog), model, [name]).profile.speaker
    remove_persona(file := catalog or own_file(speaker), speaker, name)
    if as_json:
        print_json({"removed": name, "catalog": str(file)})
    else:
        say(f"Took {name} out of {file}.")
