"""Listing a scene's shots, and choosing one."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from core.base.errors import BadInput
from director.commands.common.options import Debug, Json, SceneFile
from director.commands.common.terminal import print_json, say

if TYPE_CHECKING:
    from core.production import Production
    from core.scene.record.take import Take
    from render.shots import Shot

AUTO = "auto"
_KINDS = "wide, two_shot, over_shoulder, medium, close_up, reaction or insert; auto leaves it to the camera."


def shots(scene: SceneFile, as_json: Json = False, debug: Debug = False) -> None:
    """List the shots that cover a scene."""
    from core.production import Production

    with Production.open(scene, read_only=True) as production:
        moves = shots_json(production)
    if as_json:
        print_json({"moves": moves})
    else:
        say("\n".join(line for move in moves for line in _lines(move)) or "No move has been accepted yet.")


def shot(
    scene: SceneFile,
    take: Annotated[int, Argument(metavar="TAKE", help="Its number, as `director shots` prints it.")],
    kind: Annotated[str, Argument(metavar="KIND", help=_KINDS)],
    as_json: Json = False,
    debug: Debug = False,
) -> None:
    """Choose the shot for one move."""
    from core.production import Production

    with Production.open(scene) as production:
        move = choose_shot(production, take, kind)
    if as_json:
        print_json(move)
    else:
        say("\n".join(_lines(move)))


def shots_json(production: "Production") -> list[dict[str, Any]]:
    """Every accepted move, with its shots as a film of the whole scene has them."""
    from render.shots import plan_shots

    takes = [take for turn in (*production.turns(), production.scene.turn) for take in turn.moves]
    planned = plan_shots(production.performances(), names=production.scene.names)
    return [_move_json(production, *each) for each in zip(takes, planned, strict=True)]


def choose_shot(production: "Production", number: int, kind: str) -> dict[str, Any]:
    from director.playback.coverage import Coverage

    take, coverage = production.take(number), Coverage(production)
    if not take.playable:
        raise BadInput(f"Take {number} never compiled, so there is nothing to film.")
    if not kind.strip():
        raise BadInput(f"Name a kind of shot: {_KINDS}")
    coverage.choose(take, None if kind.strip().lower() == AUTO else kind)
    return _move_json(production, take, coverage.shots(take))


def _move_json(production: "Production", take: "Take", planned: "tuple[Shot, ...]") -> dict[str, Any]:
    names = production.scene.names
    return {
        "take": take.id,
        "turn": take.turn,
        "who": names[take.who],
        "line": take.move.line,
        "fps": take.report.fps,
        "chosen": production.shot(take),
        "shots": [
            {
                "kind": each.kind,
                "caption": each.caption,
                "first": each.first,
                "end": each.end,
                "continues": each.continues,
                "people": [names[who] for who in each.people],
                "thing": each.thing,
                "place": each.places[0],
                "target": each.targets[0],
                "fov_deg": each.fov_deg,
                "follows": not each.is_still,
            }
            for each in planned
        ],
    }


def _lines(move: dict[str, Any]) -> list[str]:
    chosen = f"  (chosen: {move['chosen']})" if move["chosen"] else ""
    return [f"Take {move['take']}  {move['who']}: {move['line']}{chosen}"] + [
        f"  {(each['end'] - each['first']) / move['fps']:4.1f} s  {each['caption']}"
        + ", continued" * each["continues"]
        for each in move["shots"]
    ]
