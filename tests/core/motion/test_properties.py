import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.random_programs import random_program
from core.body import rotations
from core.body.collision import segment_distance
from core.checks.checker import rehearse
from core.world.curves import cover, through
from core.world.world import LONE, World
from tests.rehearsal import body

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
numbers = st.floats(-1, 1)
vectors = st.tuples(numbers, numbers, numbers).map(np.array)
ALWAYS = ("foot_slide", "foot_sink", "airborne", "balance", "joint_limits", "moving")


@quick
@example(1657, "child")  # Fast and flat-footed, with a deep bob.
@given(st.integers(0, 10**6), st.sampled_from(["sam", "maya", "child"]))
def test_a_random_program_compiles_to_a_planted_body_within_its_limits(seed, look):
    performance, report = rehearse(random_program(seed, body(look)), LONE, World.of_one(body(look)))
    assert np.isfinite(performance.clips[LONE].posed.places).all()
    assert not report.failed.keys() & ALWAYS, report.failed


@quick
@given(vectors)
def test_a_rotation_survives_each_of_its_forms(vector):
    rotation = rotations.from_vector(1.8 * vector)
    assert np.allclose(rotation @ rotation.T, np.eye(3))
    assert np.allclose(rotations.to_vector(rotation), 1.8 * vector, atol=1e-7)
    assert np.allclose(rotations.from_quaternion(rotations.to_quaternion(rotation)), rotation)
    assert np.allclose(rotations.to_angles(rotations.from_angles(vector)), vector)


@quick
@given(vectors, vectors, vectors, vectors)
def test_the_distance_between_segments_is_the_least_between_their_points(a, b, c, d):
    shares = np.linspace(0, 1, 201)[:, None]
    sampled = np.linalg.norm((a + shares * (b - a))[:, None] - (c + shares * (d - c)), axis=2).min()
    assert sampled - 0.02 <= segment_distance(np.array([a, b]), np.array([c, d])) <= sampled + 1e-5


@quick
@given(st.lists(numbers, min_size=2, max_size=12))
def test_a_curve_meets_its_keys_without_overshoot_and_a_cover_covers(values):
    values, times = np.array(values), np.arange(len(values)) * 4.0
    track = through(times, values[:, None], np.arange(times[-1] + 1))[:, 0]
    assert np.allclose(track[::4], values)
    assert values.min() - 1e-9 <= track.min() <= track.max() <= values.max() + 1e-9
    assert (cover(track, 3) >= track - 1e-9).all()
