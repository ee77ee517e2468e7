"""The DataFrame that `sweep` returns. Import this late, as it needs pandas."""

import pandas as pd

from sgdviz.common.notebook import ShowsItself
from sgdviz.simulation.experiment import Experiment


class Sweep(ShowsItself, pd.DataFrame):
    """It knows what was swept, and so can be drawn. Whatever is made from it is a plain frame."""

    _metadata = ["experiment", "swept"]  # noqa: RUF012 (pandas declares it as a list)
    experiment: Experiment
    #: The link key of each column that holds a setting.
    swept: dict[str, str]
