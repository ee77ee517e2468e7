"""Few runs are blamed only for what they can explain, and prove no likeness."""

from sgdviz import Experiment, simulate
from sgdviz.common.jobs import finish
from sgdviz.topics.annealing import gibbs
from sgdviz.topics.compare.differences import judgement


def test_trapped_runs_are_not_called_too_few():
    report = finish(gibbs.report(Experiment(cost="double-well", beta=3, runs=200)))
    assert report.facts["overlap"] < 0.5
    assert "few runs" not in report.reason


def test_one_run_against_one_is_not_about_as_many():
    both = [Experiment(cost="double-well", start=start, beta=0.01, runs=1) for start in (-1, 1)]
    sentence, _ = judgement(["left", "right"], [simulate(each) for each in both])
    assert "too few to tell" in sentence
    assert "100% against 0%" in sentence
