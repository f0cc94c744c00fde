"""Chooses the desk's status text, and the keys that it suggests next."""

from collections.abc import Iterable
from dataclasses import dataclass

from textual.content import Content

from core.base.progress import Progress
from core.scene.record.scene import Scene
from core.scene.record.take import Take
from director.text.labels import bar
from director.text.markup import one_line

PROGRESS_CELLS = 36


@dataclass(frozen=True)
class Advice:
    words: str
    keys: tuple[tuple[str, str], ...]
    """Each key's id, and what it would do now. The first is the obvious one."""


def advise(scene: Scene, visiting: Take | None, in_scene: bool) -> Advice:
    """`visiting` is a take chosen from the record or the attempts, and `in_scene` says which."""
    back = ("stop", "go back")
    if visiting and in_scene:
        keys = ("edit_line", "rewrite"), ("edit", "edit the body"), ("branch", "branch from here"), back
        return Advice(f"Turn {visiting.turn}, {scene.names[visiting.who]}'s move.", keys)
    if visiting:
        return Advice(
            "This take is not in the scene.", (("revive", "bring it back"), ("edit", "edit it"), back)
        )
    if scene.take:
        return _review(scene.take, scene.names[scene.take.who])
    if scene.is_deserted:
        return Advice("Everyone has left.", (("direction", "call someone back"), ("note", "give a note")))
    if scene.can_commit:
        return Advice(f"Turn {scene.turn.number} is complete.", (("commit", "commit it"), ("undo", "undo")))
    name, start = scene.names[scene.waiting[0]], not scene.turn.moves
    first = ("next", f"start turn {scene.turn.number}" if start else "let them move")
    keys = (
        first,
        ("edit_line", "write it yourself"),
        ("direction", "stage direction"),
        ("choose", "someone else"),
    )
    return Advice(f"{name} is next.", keys[: 4 if len(scene.waiting) > 1 else 3])


def _review(take: Take, name: str) -> Advice:
    if not take.playable:
        return Advice("This program never compiled.", (("edit", "mend it"), ("reroll_body", "new body")))
    if not take.report.ok:
        keys = (
            ("reroll_body", "new body"),
            ("edit", "edit"),
            ("show_checks", "see why"),
            ("accept", "accept anyway"),
        )
        return Advice(f"{name}'s take fails a check.", keys)
    keys = (
        ("accept", "accept"),
        ("reroll", "try again"),
        ("reroll_body", "new body"),
        ("edit_line", "rewrite"),
    )
    return Advice(f"{name}'s take passes.", (*keys, *([("twin", "see it at dose 0")] if take.push else [])))


def idle_keys(scene: Scene) -> set[str]:
    """The keys that have nothing to act on."""
    live = {
        "next": not scene.take and not scene.can_commit,
        "accept": scene.take,
        "reroll": scene.take,
        "commit": scene.can_commit,
        "undo": scene.can_undo,
    }
    return {name for name, wanted in live.items() if not wanted}


def progress_line(progress: Progress) -> str:
    return progress.text + ("" if progress.fraction is None else f" {progress.fraction:.0%}")


def progress_card(tasks: Iterable[Progress]) -> Content:
    """For the empty stage, while the first run's downloads and builds go on."""
    rows = []
    for each in tasks:
        rows.append(one_line(each.text))
        if each.fraction is not None:
            done = bar(each.fraction, PROGRESS_CELLS)
            to_go = "━" * (PROGRESS_CELLS - len(done))
            rows.append(
                Content.assemble((done, "$primary"), (to_go, "$rule"), (f" {each.fraction:4.0%}", "$muted"))
            )
        rows.append(Content())
    return Content("\n").join(rows[:-1])
