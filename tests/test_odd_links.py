import random

import pytest

from tests.restless import check_link, odd_link


@pytest.mark.parametrize("seed", range(80))
def test_any_link_gives_a_sentence_or_a_picture_that_agrees_with_its_table(seed):
    check_link(odd_link(random.Random(seed)))
