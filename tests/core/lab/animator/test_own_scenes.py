from core.base.progress import finish
from core.lab.animator.data.own_scenes import scene_examples
from tests.scenes import make_scene


def test_accepted_and_edited_programs_are_learnt_and_rerolled_ones_are_not(tmp_path):
    with make_scene(tmp_path / "s.scene") as production:
        finish(production.write("One.", "shrugs"))
        finish(production.write("One.", "nods slowly"))
        nod = finish(production.reroll(body_only=True)).program.beats[0].args
        production.accept()
        finish(production.write("Two.", "waves"))
        beats = (
            "gesture name=wave side=L times=2\ngesture name=nod @4\nexpress keys=smile:0.3 @0 40\njump +b0"
        )
        assert finish(production.edit_program(f"neutral\n{beats}")).report.ok
    learnt = {each.text: each.sketch for each in scene_examples(tmp_path / "s.scene")}
    assert [learnt.pop(f"vary: {text}") for text in ("nods", "waves")] == list(learnt.values())
    assert learnt == {
        "nods": f"gesture name=nod amount={nod['amount']:g} times={nod['times']} pace=slow",
        "waves": "gesture name=wave side=L times=2\nwith gesture name=nod\njump",
    }
