import random

import pytest

from tests.restless import check_link, check_page


@pytest.mark.parametrize("seed", range(80))
def test_any_link_gives_a_sentence_or_a_picture_that_agrees_with_its_table(seed):
    check_link(random.Random(seed))


@pytest.mark.parametrize("seed", range(60))
def test_odd_entries_on_any_page_give_a_sentence_or_a_report(seed):
    check_page(random.Random(seed))
