import pytest

from core.body.lookbook import looks
from core.lab.judge.asks import Ask
from core.lab.judge.verdict import judge
from core.world.world import LONE
from tests.rehearsal import body, passing, posed

PELVIS_HEIGHTS = {"crouch": (0.35, 0.6), "kneel": (0.4, 0.6), "sit": (0.08, 0.2), "lie": (0.05, 0.2)}
"""As shares of the standing pelvis's height."""


@pytest.mark.parametrize("look", looks())
@pytest.mark.parametrize("verb", PELVIS_HEIGHTS)
def test_every_look_goes_down_and_gets_up(verb, look):
    pelvis = posed(passing(verb, look=look)).place("root")[:, 2] / body(look).joint("root")[2]
    low, high = PELVIS_HEIGHTS[verb]
    assert low < pelvis.min() < high
    assert pelvis[-1] > 0.98


def test_kneeling_puts_a_knee_down_and_lying_the_head():
    assert posed(passing("kneel stay=true")).place("lowerleg01.R")[-1, 2] < 0.08
    assert posed(passing("lie stay=true")).place("head")[-1, 2] < 0.2


@pytest.mark.parametrize("verb", PELVIS_HEIGHTS)
def test_stay_lasts_into_later_moves_until_stand(verb):
    down = passing(f"{verb} stay=true").end
    assert down.people[LONE].posture == verb
    later = passing("gesture name=nod", world=down, plan="sad at 0.8")
    assert posed(later).place("root")[:, 2].max() < 0.6
    risen = passing("stand", world=later.end)
    assert risen.end.people[LONE].posture == "stand"
    assert posed(risen).place("root")[-1, 2] > 0.95


def test_walking_after_stay_stands_up_first():
    performance = passing("sit stay=true", "walk distance=1")
    joints = posed(performance)
    travelling = performance.clips[LONE].path[:, 1] < -0.05
    assert joints.place("root")[travelling, 2].min() > 0.9


def test_dur_lengthens_the_hold():
    assert passing("crouch @0 150").spans[0].end == 150


@pytest.mark.parametrize(
    "controls",
    ["thigh_fk.L rot 60,0,0; shin_fk.L rot 70,0,0", "thigh_fk.L rot 170,0,0", "shin_fk.L rot 100,0,0"],
)
def test_a_pose_lifts_a_leg_without_dragging_it_and_stays_balanced(controls):
    joints = posed(passing("pose", f" at 20 {controls}"))
    assert joints.place("foot.L")[:, 2].max() > 0.25
    assert joints.place("root")[:, 0].min() < -0.08


def test_a_pose_can_name_a_posture():
    pelvis = posed(passing("pose", " at 10 posture crouch; arm.R dir forward")).place("root")[:, 2]
    assert pelvis.min() < 0.6
    assert pelvis[-1] > 0.95


@pytest.mark.parametrize("name", ["clap", "think", "hand_on_heart", "plead", "cover_ears", "yawn", "offer"])
def test_the_knees_of_someone_seated_leave_room_for_a_gesture(name):
    clip = passing("sit stay=true", f"gesture name={name}").clips[LONE]
    assert judge(clip, [Ask(do="sit"), Ask(do="gesture", way=name)]) == ()
