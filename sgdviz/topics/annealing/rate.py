"""Bottou's central claim: with the noise left alone, the learning rate sets the temperature."""

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import number
from sgdviz.drawing import axes
from sgdviz.drawing.equations import experiment_latex
from sgdviz.drawing.key import ColourKey
from sgdviz.drawing.layers import Curve, Marks
from sgdviz.drawing.palette import COLOURS, INK
from sgdviz.drawing.report import Report
from sgdviz.drawing.scene import LegendEntry, Panel, Scene
from sgdviz.engine.recording import spaced_steps
from sgdviz.simulation import explain
from sgdviz.simulation.experiment import Experiment
from sgdviz.simulation.history import History, keeping_history
from sgdviz.theory.temperature import last_applied, temperatures, thermometer
from sgdviz.topics.annealing import panels

#: The measured temperature follows the rule's while it is within this factor of it.
_CLOSE = 1.25


def _falling_axis(values: Floats) -> axes.Axis:
    """Logarithmic, and cut off where a temperature has all but vanished."""
    high = float(np.nanmax(values)) or 1.0
    low = max(float(np.nanmin(values)), 1e-6 * high)
    ticks = [float(f"{tick:.1g}") for tick in np.geomspace(low, high, 3)]
    labels = [number(tick) for tick in ticks]
    return axes.axis("", (low / 2, high * 2), log=True, tickvals=ticks, ticktext=labels)


def _charts(history: History, expected: Floats, measured: Floats) -> list[Panel]:
    experiment, steps = history.experiment, history.steps
    dense = np.union1d(spaced_steps(experiment.steps, 600), steps)
    rates, injected = experiment.rates(last_applied(dense)), temperatures(experiment, dense)
    # The sampled part is known at the frames only; between them it follows the rate.
    per_rate = (expected - temperatures(experiment, steps)) / experiment.rates(last_applied(steps))
    theory = injected + rates * np.interp(dense, steps, np.nan_to_num(per_rate))
    # The early frames lie too close together for each to have a dot.
    shown = np.unique(np.searchsorted(steps, np.linspace(0, steps[-1], 70)[1:]))
    readings = [
        Curve(x=dense * 1.0, y=theory, colours=[panels.THEORY]),
        Marks(x=steps[shown] * 1.0, y=measured[shown], since=steps[shown], size=2.6),
    ]
    legend = [LegendEntry("set by the rule", panels.THEORY), LegendEntry("measured", INK, "●")]
    rate_line = [Curve(x=dense * 1.0, y=rates, colours=[COLOURS[0]])]
    return [
        panels.timeline("rates", "Learning rate ε", _falling_axis(rates), steps, rate_line),
        panels.timeline("heat", "Temperature", _falling_axis(theory), steps, readings, legend),
    ]


def _verdict(history: History, measured: Floats, close: Ints) -> tuple[str, str]:
    experiment = history.experiment
    if len(close) < 5 or np.ptp(history.steps[close]) < experiment.steps / 20:
        return (
            "The runs did not take on the temperature that the rule sets.",
            "That takes many runs in round wells, slow cooling, and a rate well below its limit.",
        )
    ends = close[[0, -1]]
    first, last = history.steps[ends]
    hot, cold = (number(value, 2) for value in measured[ends])
    high, low = experiment.rates(last_applied(history.steps[ends]))
    sentence = f"From step {first:,} to {last:,} the measured temperature went from {hot} to {cold}"
    if experiment.beta and experiment.alpha:
        advice = "Set the noise decay α to 0 to see the learning rate work alone."
        return f"{sentence}.", f"Here the noise fades too. {advice}"
    if high == low:
        return (
            f"The runs show a temperature of {cold}, where the rule sets it.",
            "Change the rate, or choose a schedule that lowers it, and the temperature follows.",
        )
    noise = "the noise is only that of sampling" if not experiment.beta else "β never changed"
    return (
        f"{sentence}, as the rate went from {number(high, 2)} to {number(low, 2)}.",
        f"The rate did that alone: {noise}.",
    )


def report(experiment: Experiment) -> Job[Report]:
    temperatures(experiment, np.arange(1))  # Refuses at once if there is none.
    history = yield from portion(keeping_history(experiment), 0, 0.9)
    equilibrium, _ = yield from portion(panels.equilibrium_or_reason(history), 0.9, 1)
    expected, measured = thermometer(history)
    close = np.flatnonzero(np.abs(np.log(measured / expected)) < np.log(_CLOSE))
    # The first readings that agree are of runs still warming up.
    close = close[np.argmax(measured[close] >= 0.95 * expected[close]) :] if close.size else close
    key = ColourKey(history.result.landscape, history.result.counts)
    columns = [
        [panels.ground_panel(history, key, equilibrium)],
        _charts(history, expected, measured),
    ]
    sentence, reason = _verdict(history, measured, close)
    facts = explain.facts(history.result)
    facts["first_temperature"], facts["temperature"] = expected[0], expected[-1]
    facts["measured_temperature"] = measured[-1]
    return Report(
        scene=Scene(columns=columns, widths=(1.15, 1), clock=history.steps),
        sentence=sentence,
        reason=reason,
        equations=experiment_latex(experiment),
        facts=facts,
    ).led_by(explain.cause(history.result))
