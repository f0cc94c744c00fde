import pytest

from core.base.progress import finish
from core.examples import examples
from tests.scenes import move, moves
from tests.scripted import ScriptedModels


@pytest.mark.parametrize("name", ["last_orders", "the_guitar", "the_password"])
def test_each_finished_scene_passes_with_no_model_and_can_be_continued(name, path):
    example, models = examples()[name], ScriptedModels()
    with example.create(path, models=lambda _: models) as production:
        finish(example.act_out(production))
        made = moves(production)
        found = production.breakdown()
        assert len(made) > 6 and not any(each.mark for each in found.readings)
        assert not found.questions
        assert all(any(each.move.line.startswith(words) for each in made) for words in example.moods)
        assert [(each.reasons, each.sentence.unsupported) for each in made] == [((), ())] * len(made)
        assert models.calls == []
        assert move(production).turn == made[-1].turn + 1
