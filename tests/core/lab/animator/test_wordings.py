from itertools import islice
from random import Random

import pytest

from core.lab.animator.data.generate import deed_examples
from core.lab.animator.data.list_wordings import training_sentences
from core.models.animator.wordings import is_taught


def test_the_list_of_wordings_is_that_of_todays_phrasings():
    assert all(map(is_taught, islice(training_sentences("wordings"), 150)))
    assert all(
        is_taught(each.text, with_deeds=True) for each in islice(deed_examples(Random("wordings")), 150)
    )


@pytest.mark.parametrize("text", ["runs a hand through his hair", "gives a thumbs down", "opens the door"])
def test_known_words_in_a_new_wording_are_not_taught(text):
    assert not is_taught(text)
