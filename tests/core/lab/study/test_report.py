"""From rows to tables and files, on rows whose answers are known."""

import csv
import io
import re
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats

from core.lab.study import intervals, report
from core.lab.study.tables import tables, words_added

NASTY = '=HYPERLINK("x")</td><script>alert(1)</script>!'


def row(condition, run, who, line, **changes):
    body = {
        "mood": "neutral",
        "style_written": True,
        "arm_swing_deg": None,
        "head_drop_deg": 0,
        "beats": ["idle", "idle"],
    }
    counted = {"clean": True, "program_by": "model", "stepped_in": [], "repeats": False, "actions": []}
    return {
        "condition": condition,
        "run": f"{condition}{run}",
        "situation": run,
        "who": who,
        "line": line,
        **body,
        **counted,
        **changes,
    }


ROWS = [
    *(row("none", run, who, "Is it late?") for run in (1, 2) for who in ("Sam", "Maya", "Sam", "Maya")),
    row("upbeat", 1, "Sam", "Yay it is fun!", mood="happy", arm_swing_deg=40, beats=["jump", "idle"]),
    row("upbeat", 1, "Sam", "So fun!", mood="happy", arm_swing_deg=30, clean=False, stepped_in=["retries"]),
    row("upbeat", 2, "Sam", "Yay!", mood="happy", arm_swing_deg=25, program_by="guided"),
    row("upbeat", 2, "Sam", "Well.", repeats=True),
    *(row("upbeat", run, "Maya", line, mood="proud") for run in (1, 2) for line in (NASTY, "No.")),
]
MANIFEST = {"model": NASTY, "situations": [NASTY], "seeds": [0], "turns": 2, "guards": []}


def test_the_tables_hold_every_column_with_the_right_figures():
    words, body, other, counts = (
        [[re.sub(r" \[.*\]$", "", cell) for cell in row] for row in each.shown()] for each in tables(ROWS)
    )
    assert words[1:] == [
        ["none", "3.0", "100%", "0%", "–", "Is it late?"],
        ["upbeat", "2.0", "0%", "75%", "fun, yay", "Yay it is fun!"],
    ]
    assert body[1][4:6] == ["0", "–"]
    assert body[2] == ["upbeat", "happy", "75%", "100%", "3", "30.0°", "0.0°", "idle 100%, jump 25%", "75%"]
    assert other[2] == ["upbeat", "4.0", "50%", "proud", "100%", NASTY]
    assert dict(zip(counts[0][1:], map(int, counts[2][1:]), strict=True)) == {
        **{"Moves": 8, "By model": 7, "By guided": 1, "By planner": 0, "Repeated lines": 1, "Retries": 1},
        **{"Word filter": 0, "Repeat guard": 0, "Taste": 0, "Length limit": 0},
    }


def test_a_word_is_added_by_its_odds_and_not_by_its_count():
    own, usual = Counter(the=10, moon=3, star=2, once=1), Counter(the=10, star=1, cup=5)
    assert words_added(own, usual) == ["moon", "star"]


def test_an_interval_is_student_s_on_the_runs_and_one_run_has_none():
    runs = [[1, 2], [5, 6], [9, 13]]
    found, known = intervals.mean(runs), stats.ttest_1samp(np.mean(runs, axis=1), 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(known)
    assert intervals.mean(runs[:1]).low is None and intervals.share([[1, 0]]).low is None
    alike = intervals.share([[1] * 6] * 3)
    assert alike == intervals.share([[1] * 100] * 3)
    assert 0.3 < alike.low < 0.6 and alike.high == pytest.approx(1)


@pytest.mark.parametrize(("estimate", "truth"), [(intervals.mean, 0.5), (intervals.share, 0.5)])
def test_intervals_cover_the_truth_when_a_run_s_moves_go_together(estimate, truth):
    chance = np.random.default_rng(0)
    studies = chance.random((600, 3, 6)) < chance.beta(0.7, 0.7, (600, 3, 1))

    def coverage(found):
        return np.mean([each.low <= truth <= each.high for each in found])

    assert coverage(map(estimate, studies)) > 0.92
    assert coverage(estimate(each.reshape(-1, 1)) for each in studies) < 0.85


def test_text_stays_text_in_the_csv_and_on_the_page():
    made = tables(ROWS)
    _, upbeat = csv.DictReader(io.StringIO(report.csv_text(made[2])))
    assert (upbeat["line"], upbeat["exclamations"]) == (f"'{NASTY}", "0.5")
    assert float(upbeat["exclamations_low"]) < 0.5 < float(upbeat["exclamations_high"])
    tags, parser = Counter(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag])
    parser.feed(report.page(made, ROWS, MANIFEST))
    assert (tags["script"], tags["link"], tags["details"], tags["circle"]) == (0, 0, 4, 2 * 8 - 1)
    assert tags["dd"] == sum(len(each.columns) for each in made)


def test_a_measure_that_applies_to_no_move_is_empty():
    none, upbeat = csv.DictReader(io.StringIO(report.csv_text(tables(ROWS)[1])))
    assert [none[f"arm_swing_deg{end}"] for end in ("", "_low", "_high")] == ["", "", ""]
    assert (none["head_drop_deg"], upbeat["arm_swing_deg"]) == ("0.0", "30.0")
    standing = [each for each in ROWS if each["condition"] == "none"]
    assert "<th>Arm swing</th>" in report.page(tables(standing), standing, MANIFEST)
