"""Looks ahead in a program, so that a walk and the turns and walks next to it are made as one movement."""

from core.program.schema import Beat, Program
from grammars.vocabulary import VERBS

GAITS = ("walk", "walk_to", "run", "run_to")


def uses_legs(beat: Beat) -> bool:
    return VERBS[beat.verb].legs or (
        beat.verb == "pose" and any("posture" in key.spec for key in beat.args["keys"])
    )


def is_run(beat: Beat) -> bool:
    return beat.verb.startswith("run")


def sets_off(beat: Beat) -> bool:
    """Whether it is sure to begin by going somewhere."""
    return beat.verb in (*GAITS, "exit") or (beat.verb == "sit" and "on" in beat.args)


def next_for_legs(program: Program, beat: Beat) -> Beat | None:
    """What the legs do straight after this beat, unless another beat could claim them in between."""
    legs = {each.id: each for each in program.beats if uses_legs(each)}
    follower = next((each for each in legs.values() if each.after == beat.id), None)
    if follower is None:
        return None
    after = {each.id: each.after for each in program.beats}

    def lineage(name: str | None) -> set[str]:
        found = set[str]()
        while name is not None and name not in found:
            found.add(name)
            name = after.get(name)
        return found

    earlier = lineage(beat.id)
    return follower if all(name in earlier or follower.id in lineage(name) for name in legs) else None
