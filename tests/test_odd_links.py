"""Each check returns whether it got a picture; refusing everything must not pass."""

import random

from tests.restless import check_link, check_page


def test_any_link_gives_a_sentence_or_a_picture_that_agrees_with_its_table():
    assert sum(check_link(random.Random(seed)) for seed in range(80)) >= 35


def test_odd_entries_on_any_page_give_a_sentence_or_a_report():
    assert sum(check_page(random.Random(seed)) for seed in range(60)) >= 40
