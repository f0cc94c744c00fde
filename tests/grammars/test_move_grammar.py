import pytest

from grammars.move import MAX_LINE, move_grammar
from grammars.vocabulary import ACTIONS

TWO = ["Sam", "Maya"]


def test_every_action_of_the_vocabulary_can_be_written():
    grammar = move_grammar(TWO, "Sam")
    for does in ACTIONS.values():
        assert grammar.matches(f" Well, hello.\n({does.replace('{who}', 'Maya')}, then nods)\n")


@pytest.mark.parametrize(
    "text",
    [
        " No full stop\n(nods)\n",
        " lower case.\n(nods)\n",
        " Hello (smiling) there.\n(nods)\n",
        f" L{'o' * MAX_LINE}ng.\n(nods)\n",
        " Hello.\n(swims)\n",
        " Hello.\n(points at Sam)\n",
        " Hello.\n(nods, then waves, then bows)\n",
    ],
)
def test_what_is_no_move_is_refused(text):
    assert not move_grammar(TWO, "Sam").matches(text)


def test_only_possible_actions_are_offered():
    grammar = move_grammar(TWO, "Sam", {"nod"})
    assert grammar.matches(" Yes.\n(nods)\n")
    assert not grammar.matches(" Yes.\n(stands up)\n")


def test_a_name_is_never_syntax():
    grammar = move_grammar(["Sam", "a|b.*", "李雷 [x]"], "Sam")
    assert grammar.matches(" (to a|b.*): Ask 李雷.\n(points at 李雷 [x])\n李雷 [x] (to")
    assert not grammar.matches(" (to a): Ask him.\n(nods)\nb (to")
