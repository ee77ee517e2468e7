"""`sgdviz.report`: what a page says, from Python."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import finish
from sgdviz.drawing.report import Report
from sgdviz.learning.settings import Training
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.registry import LESSONS

if TYPE_CHECKING:
    import pandas as pd


def report(
    page: str,
    subject: Experiment | Training | Sequence[Experiment],
    table: "pd.DataFrame | None" = None,
    **options: Any,
) -> Report:
    """A page's sentence, tables and facts. Keywords are the page's own link keys.

    >>> report("explore", Experiment(cost="x^2", start=1, rate=2, runs=9)).sentence
    'All 9 runs diverged.'
    """
    pages = {each.name: each for each in LESSONS.pages}
    if page not in pages:
        raise InputError("page", f"page must be one of {', '.join(pages)}, not {quoted(page)}.")
    setup = pages[page].setup_from(subject, pages[page].options(**options), table)
    return finish(setup.page.reporting_in_full(setup))
