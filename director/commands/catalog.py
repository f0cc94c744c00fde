"""Listing what can be chosen."""

from typing import Any

from typer import Typer

from core.progress import OnProgress
from director.commands.options import Debug, Json, Model, Profile
from director.commands.terminal import Meter, print_json, say, table

neurons = Typer(help="A model's persona neurons.", rich_markup_mode=None)


def looks_json(on_progress: OnProgress) -> list[dict[str, Any]]:
    """Heights are measured on the bodies, so the first call on a machine builds them."""
    from core.body.build import build_body
    from core.body.look import looks as shipped

    return [
        {
            "name": name,
            "age_years": look.age_years,
            "height_m": round(build_body(look, on_progress).height, 3),
        }
        for name, look in shipped().items()
    ]


def looks(as_json: Json = False, debug: Debug = False) -> None:
    """List the looks."""
    with Meter() as meter:
        found = looks_json(meter)
    if as_json:
        print_json(found)
    else:
        say(
            table(
                [(each["name"], f"{each['age_years']} years", f"{each['height_m']:.2f} m") for each in found]
            )
        )


@neurons.command("list")
def list_neurons(
    profile: Profile = None, model: Model = None, as_json: Json = False, debug: Debug = False
) -> None:
    """List a model's personas. Loads no model."""
    from core.models.personas import catalog
    from core.models.profiles import find_profile

    speaker = find_profile(profile, model).speaker
    personas = catalog(speaker)
    if as_json:
        print_json([each.to_json() for each in personas])
        return
    say(f"{speaker}:" if personas else f"{speaker} has no catalog. Any neuron can be named, as L12N100+.")
    for each in personas:
        low, high = each.recommended
        say(f"  {each.name}  {' '.join(map(str, each.neurons))}  dose {each.dose:g} ({low:g} to {high:g})")
        say(f"      {each.evidence}")
