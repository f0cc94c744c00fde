import pytest

from core.base.errors import BadInput
from core.lab.study.design import SITUATIONS, design_for
from core.models.weights.profiles import find_profile

QWEN = find_profile("qwen")


def test_by_default_it_is_504_moves_with_no_guards():
    design = design_for(find_profile())
    assert (len(design.conditions), len(design.runs) * design.turns * 2, design.guards) == (14, 504, ())
    assert len({run.name for run in design.runs}) == 42 and len({run.scene_seed for run in design.runs}) == 3


def test_options_choose_conditions_doses_seeds_situations_and_controls(tmp_path):
    (file := tmp_path / "s.txt").write_text("\ufeff# Mine\r\nA lift.\r\n\r\nA boat.\r\n", encoding="utf-8")
    conditions = ["none", "Upbeat", "L3N4+@0.2", "L3N4-@0.2"]
    design = design_for(QWEN, conditions, ["0.5", "1.5x"], controls=["all"], situations=file, seeds=[1, 2])
    named = {each.name: each for each in design.conditions}
    assert list(named) == [
        *(
            "none",
            "upbeat@0.5",
            "upbeat@1.5",
            "L3N4+@0.2",
            "L3N4-@0.2",
            "upbeat@0.5 (random)",
            "upbeat (prompt)",
        ),
        *("upbeat@1.5 (random)", "L3N4+@0.2 (random)", "L3N4-@0.2 (random)"),
    ]
    assert design.situations == ("A lift.", "A boat.") and len({run.name for run in design.runs}) == 40
    sams = {run.condition.name: design.casting(run) for run in design.runs}
    told, random = sams["upbeat (prompt)"], sams["upbeat@1.5 (random)"]
    assert (told.persona, told.about.split(",")[0], random.persona[:7], random.dose) == (
        None,
        "upbeat",
        "upbeat~",
        1.5,
    )
    assert not sams["upbeat@0.5"].about


def test_a_negative_dose_is_a_condition_and_a_folder_of_its_own():
    design = design_for(QWEN, ["upbeat"], ["0.5", "-0.5", "−1.5x"], controls=["none"])
    runs = [run for run in design.runs if run.situation == 1]
    assert [design.push(run).directions[0].dose for run in runs] == [0.5, -0.5, -1.5]
    assert [run.name for run in runs[:2]] == ["00-upbeat-0.5-1", "01-upbeat-minus-0.5-1"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"conditions": ["upbaet"]}, "did you mean 'upbeat'"),
        ({"doses": ["4x"]}, "-3 to 3"),
        ({"doses": ["lots"]}, "multiple of the usual"),
        ({"controls": ["randm"]}, "did you mean 'random'"),
        ({"guards": ["retry"]}, "did you mean 'retries'"),
        ({"turns": 0}, "1 to 100 turns"),
        ({"action": "waves"}, "needs a fixed line"),
        ({"lines": [" "]}, "A line can't be empty"),
        ({"lines": ["Hi."], "action": ""}, "An action can't be empty"),
        ({"lines": ["Hi."], "controls": ["Prompt"]}, "Leave out the control `prompt`"),
        ({"lines": ["Hi."], "situations": SITUATIONS}, "Leave out --situations"),
    ],
)
def test_a_bad_design_is_refused_by_name(options, message):
    with pytest.raises(BadInput, match=message):
        design_for(QWEN, **options)


def test_a_situation_from_a_web_page_gets_plain_spaces(tmp_path):
    (file := tmp_path / "situations.txt").write_text("A\u00a0lift is\tstuck. \n", encoding="utf-8")
    assert design_for(find_profile("tiny"), ["none"], situations=file).situations == ("A lift is stuck.",)


def test_only_a_hash_with_a_space_after_it_opens_a_comment(tmp_path):
    (file := tmp_path / "situations.txt").write_text("## Mine\n#\n#1 fan meets her idol.\n # Later\n#MeToo.")
    assert design_for(QWEN, situations=file).situations == ("#1 fan meets her idol.", "#MeToo.")


def test_fixed_lines_stand_in_for_the_situations():
    design = design_for(
        QWEN, ["none", "upbeat"], controls=["all"], lines=["Well, hello.", "Go."], seeds=[1, 2]
    )
    assert [each.name for each in design.conditions] == ["none", "upbeat", "upbeat (random)"]
    assert (len(design.runs), design.turns) == (12, 1)
    assert design.situations[0] == "Sam says “Well, hello.” (walks 2 m to the left)"
