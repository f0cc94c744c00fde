import re
import runpy
from pathlib import Path

from core.program.english.parse import parse_sentence
from core.program.syntax.parse import read_program

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "programs.md").read_text(encoding="utf-8")


def test_the_tables_are_current():
    refreshed = runpy.run_path(str(DOCS / "make_tables.py"))["refreshed"]
    assert refreshed(PAGE) == PAGE, "run: python docs/make_tables.py"
    assert refreshed(PAGE.replace("| `idle` |", "| `rest` |")) == PAGE


def test_the_programs_on_the_page_read_and_the_first_two_are_the_same():
    first, second, *_ = [read_program(block) for block in re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)]
    assert first == second


def test_the_planner_reads_the_pages_examples_and_reports_what_the_page_says():
    table = PAGE.partition("| It reads | Such as |\n|---|---|\n")[2].partition("\n| People")[0]
    for example in (each for row in table.split("\n") for each in row.split("|")[2].split(";")):
        assert not parse_sentence(example).unsupported
    for text in ("sits on a bench", "goes through his pockets"):
        assert parse_sentence(text).unsupported[0] in PAGE
