"""Listing what can be chosen."""

from typing import Any

from core.progress import OnProgress
from director.commands.options import Debug, Json
from director.commands.terminal import Meter, print_json, say, table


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
