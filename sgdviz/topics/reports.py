"""`sgdviz.report`: what a page says, from Python."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import finish
from sgdviz.drawing.report import Report
from sgdviz.learning.settings import Training
from sgdviz.learning.sources import examples_of
from sgdviz.lessons.setups import PAGES, _parts
from sgdviz.simulation.comparison import Comparison
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.search.race import race_report

if TYPE_CHECKING:
    import pandas as pd


def report(
    page: str,
    subject: Experiment | Training | Sequence[Experiment],
    table: "pd.DataFrame | None" = None,
    **options: Any,
) -> Report:
    """A page's sentence, tables and facts. Keywords are the page's own link keys."""
    if page not in PAGES:
        raise InputError("page", f"page must be one of {', '.join(PAGES)}, not {quoted(page)}.")
    job, _, kind = _parts(page)
    if isinstance(subject, Training):
        return finish(job(subject, kind(**options), examples_of(subject, table)))  # type: ignore[no-any-return]
    settings = (
        subject if isinstance(subject, Experiment) else Comparison(tuple(subject), frozenset())
    )
    found: Report = finish(job(settings, kind(**options)))
    if page == "search" and isinstance(subject, Experiment):
        race = finish(race_report(subject, kind(**options)))
        reason = f"{found.reason} {race.sentence} {race.reason}"
        found = replace(found, reason=reason, tables={**found.tables, **race.tables})
    return found
