"""Every page, in the order of the top bar."""

from typing import Any

from sgdviz.interface.editing import Pages
from sgdviz.interface.page import ReportPage
from sgdviz.topics.annealing.page import ANNEALING
from sgdviz.topics.compare.page import COMPARE
from sgdviz.topics.convergence.page import CONVERGENCE
from sgdviz.topics.explore.page import ExplorePage
from sgdviz.topics.learning.page import LEARNING
from sgdviz.topics.lessons.page import LessonsPage
from sgdviz.topics.networks.page import NETWORKS
from sgdviz.topics.search.page import SEARCH
from sgdviz.topics.tune.page import TUNE

_OTHERS: list[ReportPage[Any, Any]] = [
    COMPARE,
    TUNE,
    ANNEALING,
    CONVERGENCE,
    SEARCH,
    LEARNING,
    NETWORKS,
]
# These two lead to the others, so they are told of them.
EXPLORE = ExplorePage([page for page in _OTHERS if page.shows_landscape])
LESSONS = LessonsPage([EXPLORE, *_OTHERS])

PAGES: Pages = {page.name: page for page in LESSONS.pages} | {LESSONS.name: LESSONS}
