from dataclasses import replace

from core.lab.neurons.readings import Equivalent, Firing, Inspection, Peak, SweepStep
from director.commands.research.inspection_text import inspection_rows

FIRING = Firing("L3N4+", (-2, 1), (-0.5, 0.25), (Peak(1, "Oh, fine.", 4, 8),), (Peak(-2, "No!", 2, 3),))
STEP = SweepStep(0.5, ("Hi.",), (), 4.0, 1.0, "happy", (Equivalent("L3N4+", 30, 15),))


def test_a_dose_is_shown_beside_the_range_and_a_negative_one_brings_the_other_end():
    rows = [row.strip() for row in inspection_rows(Inspection(9, (FIRING,), (STEP,)))]
    assert rows[1:4] == [
        "L3N4+  -2.00 to 1.00, and -0.50 to 0.25 on the plain lines",
        "+1.00  Oh, [fine].",
        "",
    ]
    assert "adds +30.0 to L3N4+, whose range is -2.00 to 1.00: 15.0 times its peak" in rows
    assert "-2.00  No[!]" in map(
        str.strip, inspection_rows(Inspection(9, (FIRING,), (replace(STEP, dose=-1),)))
    )


def test_a_push_along_no_neuron_says_so_and_still_shows_its_lines():
    rows = list(inspection_rows(Inspection(0, (), (replace(STEP, adds=()),))))
    assert "no neuron" in rows[0] and rows[-1].strip() == "“Hi.”"
