"""The rate at which an experiment closes in fastest, so that a race between methods is fair."""

import numpy as np

from sgdviz.common.jobs import Job, portion, remembered
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.speed import SpeedOptions
from sgdviz.simulation.sweeps import Scores, scoring

_RUNS = 200
#: The powers of ten to try round the rate so far: a wide search, then ever closer ones.
_ROUNDS = (np.linspace(-3, 3, 25), np.linspace(-0.25, 0.25, 13), np.linspace(-0.04, 0.04, 9))


def speed_ranking(scores: Scores, options: SpeedOptions) -> list[int]:
    """Best first: the fewest lost runs, the least work to the tolerance, the lowest excess cost."""
    keys = (scores["excess"], scores[f"{options.against}_to"], scores["diverged"])
    return list(map(int, np.lexsort([np.where(np.isnan(key), np.inf, key) for key in keys])))


def _rehearsal(experiment: Experiment) -> Experiment:
    """On another seed, so that the winner cannot owe its place in the race to that seed's luck."""
    runs = min(experiment.runs, _RUNS) if experiment.is_random else 1
    return experiment.replace(seed=(experiment.seed + 1) % 2**32, runs=runs)


def work_of_tuning(experiment: Experiment) -> float:
    runs = _rehearsal(experiment).runs * sum(map(len, _ROUNDS))
    return experiment.work_of(runs, len(_ROUNDS))


@remembered
def finding_best_rate(experiment: Experiment, options: SpeedOptions) -> Job[float]:
    times, basis = experiment.method.rate
    # The search starts from the method's usual rate, so its answer does not depend on the slider.
    best, rehearsal = times * experiment.usual_rates()[basis], _rehearsal(experiment)
    for turn, powers in enumerate(_ROUNDS):
        # Of rates that do equally well, the one nearest to the middle wins.
        tried = best * 10 ** powers[np.argsort(np.abs(powers), kind="stable")]
        rates = [min(float(f"{rate:.3g}"), 1e6) for rate in tried]
        job = scoring([rehearsal.replace(rate=rate) for rate in rates], options.tolerance)
        scores = yield from portion(job, turn / len(_ROUNDS), (turn + 1) / len(_ROUNDS))
        best = rates[speed_ranking(scores, options)[0]]
    return best
