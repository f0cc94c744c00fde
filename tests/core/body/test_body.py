import numpy as np
import pytest

from core.base.errors import Missing
from core.base.resources import require_disk, require_memory
from core.body import anatomy
from core.body.build import rest_vertices
from core.body.lookbook import find_look, looks
from tests.rehearsal import body


def test_sam_is_the_body_that_programs_are_written_for():
    assert body().height == pytest.approx(1.79, abs=0.01)


@pytest.mark.parametrize("look", looks())
def test_at_rest_limbs_hang_straight_and_the_shoes_stand_on_the_floor(look):
    built = body(look)
    for chain in (("upperleg01", "lowerleg01", "foot"), ("upperarm01", "upperarm02", "lowerarm01", "wrist")):
        assert np.ptp([built.joint(f"{bone}.L")[:2] for bone in chain], axis=0).max() < 1e-6
    skin = rest_vertices(anatomy.load_anatomy(built.look.proportions), built.joints, built.bind)
    assert skin[: anatomy.SKIN_VERTICES, 2].min() == pytest.approx(0.015 * built.scale, abs=0.004)
    for name in ("forehead", "chest", "palm.L", "ear.R", "knee.L"):
        assert np.linalg.norm(skin - built.spots[name].place, axis=1).min() < 0.035


def test_a_damaged_cache_is_rebuilt_with_progress(tmp_path, monkeypatch):
    proportions = find_look("sam").proportions
    whole, real = anatomy.load_anatomy(proportions), anatomy.cache_file
    damaged = tmp_path / "sam.npz"
    damaged.write_bytes(real(proportions).read_bytes()[:5000])
    monkeypatch.setattr(anatomy, "cache_file", lambda each: damaged if each == proportions else real(each))
    seen = []
    assert np.allclose(anatomy.load_anatomy(proportions, seen.append).joints, whole.joints)
    assert (seen[0].task, seen[-1].fraction) == ("body", 1)


def test_a_load_that_cannot_fit_is_refused(tmp_path):
    with pytest.raises(Missing, match="GB of memory"):
        require_memory(1e6, "It")
    with pytest.raises(Missing, match="GB of disk"):
        require_disk(1e9, tmp_path / "not" / "there", "It")
