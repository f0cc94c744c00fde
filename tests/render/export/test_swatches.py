import numpy as np
import pytest

from render.export.swatches import swatches
from render.people.parts import Part

WHITE, RED, BLUE = (0.9, 0.9, 0.9), (0.6, 0.02, 0.02), (0.02, 0.02, 0.6)


def patches(*sizes_and_colours):
    corners = np.concatenate([np.eye(3) * size for size, _ in sizes_and_colours])
    colours = np.repeat([colour for _, colour in sizes_and_colours], 3, axis=0)
    triangles = np.arange(len(corners)).reshape(-1, 3)
    return Part("shoes", corners, corners, triangles, None, None, colours, 0.5)


def test_the_first_swatch_is_a_colour_of_the_mesh_and_covers_the_most_area():
    part = patches((0.1, RED), (0.1, RED), (0.1, RED), (1, WHITE), (0.5, BLUE))
    colours, nearest = swatches(part, 6)
    assert colours == pytest.approx(np.array([WHITE, BLUE, RED]))
    assert nearest.tolist() == [2, 2, 2, 0, 1]
    assert swatches(part, 1)[0] == pytest.approx(np.array([WHITE]))


def test_shading_gets_no_swatch_of_its_own():
    colours, _ = swatches(patches((1, WHITE), (0.5, (0.45, 0.45, 0.45))), 6)
    assert len(colours) == 1
