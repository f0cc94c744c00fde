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
        "seed": 0,
        "logprobs_unpushed": [None, -1.0, -2.0],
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
    row("upbeat", 2, "Sam", "Well.", repeats=True, logprobs_unpushed=[-5.5, None]),
    *(row("upbeat", run, "Maya", line, mood="proud") for run in (1, 2) for line in (NASTY, "No.")),
]
MANIFEST = {"model": NASTY, "situations": [NASTY], "seeds": [0], "turns": 2, "guards": []}


def named(rows):
    return {each.name: each for each in tables(rows)}


def test_the_tables_hold_every_column_with_the_right_figures():
    words, body, other, counts = (
        [[re.sub(r" \[.*\]$", "", cell) for cell in row] for row in named(ROWS)[name].shown()]
        for name in ("words", "body", "other", "stepped_in")
    )
    assert words[1:] == [
        ["none", "3.0", "100%", "0%", "-1.50", "–", "Is it late?"],
        ["upbeat", "2.0", "0%", "75%", "-2.50", "fun, yay", "Yay it is fun!"],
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
    _, upbeat = csv.DictReader(io.StringIO(report.csv_text(named(ROWS)["other"])))
    assert (upbeat["line"], upbeat["exclamations"]) == (f"'{NASTY}", "0.5")
    assert float(upbeat["exclamations_low"]) < 0.5 < float(upbeat["exclamations_high"])
    tags, parser = Counter(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update([tag])
    parser.feed(report.page(made, ROWS, MANIFEST))
    assert (tags["script"], tags["link"], tags["details"], tags["circle"]) == (0, 0, 4, 2 * 9 - 1 + 8)
    assert tags["dd"] == sum(len(each.columns) for each in made)


def test_a_measure_that_applies_to_no_move_is_empty():
    none, upbeat = csv.DictReader(io.StringIO(report.csv_text(named(ROWS)["body"])))
    assert [none[f"arm_swing_deg{end}"] for end in ("", "_low", "_high")] == ["", "", ""]
    assert (none["head_drop_deg"], upbeat["arm_swing_deg"]) == ("0.0", "30.0")
    standing = [each for each in ROWS if each["condition"] == "none"]
    assert "<th>Arm swing</th>" in report.page(tables(standing), standing, MANIFEST)


def test_runs_are_paired_by_situation_and_seed_with_no_push_and_with_their_own_random_control():
    drops = {
        "none": {(1, 0): 0, (1, 1): 10, (2, 0): 20, (2, 1): 30},
        "sad": {(2, 1): 35, (2, 0): 24, (1, 1): 17, (1, 0): 4},
        "sad (random)": {(1, 0): 1, (2, 0): 19, (2, 1): 33},
        "calm": {(1, 1): 8},
    }
    rows = [
        row(name, situation, "Sam", "Hello.", seed=seed, head_drop_deg=drop + wobble)
        for name, runs in drops.items()
        for (situation, seed), drop in runs.items()
        for wobble in (-1, 1)
    ]
    _, paired, _ = tables(rows, body_only=True)
    found = {(each["condition"], each["against"]): each["head_drop_deg"] for each in paired.to_json()}
    assert list(found) == [("sad", "none"), ("sad", "random"), ("sad (random)", "none"), ("calm", "none")]
    for against, own, other in (
        ("none", [4, 17, 24, 35], [0, 10, 20, 30]),
        ("random", [4, 24, 35], [1, 19, 33]),
    ):
        low, high = stats.ttest_rel(own, other).confidence_interval()
        known = {"value": (low + high) / 2, "low": low, "high": high, "n": len(own)}
        assert found["sad", against] == pytest.approx(known)
    assert [each[5] for each in paired.shown()[1::3]] == ["+5.0° [+2.7, +7.3] n=4", "-2.0° n=1"]
    first = next(csv.DictReader(io.StringIO(report.csv_text(paired))))
    assert (first["head_drop_deg"], first["head_drop_deg_n"], first["arm_swing_deg_n"]) == ("5.0", "4", "")
    assert "sad − random" in report.page([paired], rows, MANIFEST)


def test_words_fluency_and_the_condition_s_own_mood_are_paired():
    words, body, other = (named(ROWS)[f"{name}_paired"].to_json()[0] for name in ("words", "body", "other"))
    keys = ("words_a_line", "questions", "exclamations", "fluency")
    assert [words[key]["value"] for key in keys] == [-1, -1, 0.75, -1]
    assert (body["mood"], body["mood_share"]["value"], body["clean_clips"]["value"]) == ("happy", 0.75, -0.25)
    assert (other["mood"], other["mood_share"]["value"], other["exclamations"]["value"]) == ("proud", 1, 0.5)
    assert not any("paired" in name for name in named([each for each in ROWS if each["condition"] != "none"]))


def test_a_few_pairs_of_shares_that_agree_prove_nothing():
    few, many, level = (intervals.share_difference(gaps) for gaps in ([1] * 3, [1] * 12, [0] * 3))
    assert few.low < 0 < 0.5 < many.low < 1 and few.high == many.high == 1
    assert level.low == pytest.approx(-level.high) and level.high > 0.5
    wide = intervals.share_difference([1, 0])
    assert (wide.low, wide.high) == (-1, 1)
