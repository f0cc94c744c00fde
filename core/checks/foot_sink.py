"""Checks that no part of the body goes through the floor."""

from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import CM, SOLE_SPOTS, Subject, in_words, worst

SOLE_LIMIT_CM = 0.5
BODY_LIMIT_CM = 2.0


def foot_sink(subject: Subject) -> Finding:
    depth, frame, point = worst(-CM * subject.soles[..., 2])
    foot = f"foot.{SOLE_SPOTS[point][-1]}"
    sole = Finding(depth, SOLE_LIMIT_CM, "cm", frame, foot, detail=f"{in_words(foot)} under the floor")
    depth, frame, part = worst(-CM * subject.undersides[..., 2].min(axis=2))
    name, capsule = list(subject.body.capsules.items())[part]
    body = Finding(
        depth, BODY_LIMIT_CM, "cm", frame, capsule.bone, detail=f"{in_words(name)} under the floor"
    )
    return nearest_its_limit([sole, body])
