"""Why a race ended as it did. An explanation is given only when the runs bear it out."""

import numpy as np

from sgdviz.common.intervals import wilson
from sgdviz.common.wording import count_of, listed, number, percent
from sgdviz.learning.linear import Adaline, Linear
from sgdviz.learning.studies import Course, median
from sgdviz.topics.learning.comparisons import Courses
from sgdviz.topics.learning.training_report import measured

#: With fewer runs, even a win in every one could be luck.
_ENOUGH_RUNS = 4
#: Curvatures within this ratio of each other leave a matrix gain little to even out.
_EVEN = 2


def _errors(course: Course) -> float:
    return median(np.asarray(course.trained.error_rates))


def _beats(one: Course, other: Course) -> bool:
    """Lower in the digits shown, and in more of the runs than luck would give."""
    if one.end >= other.end or measured(one.end) == measured(other.end):
        return False
    # Such a cost can fall with no mistake mended.
    if one.trained.training.kind.ranked_by_errors and _errors(one) > _errors(other):
        return False
    wins = one.costs[-1] < other.costs[-1]
    return bool(wilson(wins.sum(), len(wins))[0] > 0.5)


def _no_winner(course: Course) -> str:
    runs = course.trained.training.runs
    if runs < _ENOUGH_RUNS:
        return f"With {count_of(runs, 'run')} a difference may be luck; raise the runs."
    return "Run for run, neither is clearly the better here."


def for_order(courses: Courses) -> str:
    drawn, dealt = courses.values()
    epochs = dealt.work / dealt.pass_size
    if epochs < 1:
        return f"The steps cover only {percent(epochs)} of one epoch; raise them to finish a few."
    if _beats(dealt, drawn):
        return "An epoch meets every example once, so its noise largely cancels."
    if _beats(drawn, dealt):
        return "Here drawing with replacement ends lower."
    return _no_winner(drawn)


def for_gain(courses: Courses) -> str:
    scalar, other = courses.values()
    model = scalar.trained.model
    if _beats(scalar, other):
        return "At this learning rate the scalar gain ends lower."
    if not _beats(other, scalar):
        return _no_winner(scalar)
    if not isinstance(model, Linear):
        return "MacQueen's rate keeps each centroid at the mean of the examples that it has won."
    curvatures = np.linalg.eigvalsh(model.moments())
    if curvatures[-1] <= _EVEN * curvatures[0]:
        return "The inputs are evenly spread, so the matrix does little more than rescale the rate."
    return "A scalar gain gives every weight the same rate, whatever the slopes."


def _first_pass(single: Course, total: Course) -> str:
    """The two at the last frame before the full batch's first step."""
    frame = np.flatnonzero(single.gradients <= total.pass_size)[-1]
    work, early = single.gradients[frame], single.medians[frame]
    if not np.isfinite([early, total.medians[1]]).all():
        return ""
    own, rival = number(early), number(total.medians[1])
    if work == total.pass_size:
        return f"After one pass it was {own} for single examples and {rival} for the full batch."
    return (
        f"Single examples were at {own} after {percent(work / total.pass_size)} of a pass; the "
        f"full batch was at {rival} after its first step, which takes a whole pass."
    )


def _matrix_gain(single: Course, total: Course) -> str:
    if total.trained.training.gain != "matrix":
        return ""
    if total.end >= single.end:
        return "All three use the matrix gain."
    mend = "choose the scalar gain for the plain race"
    if isinstance(total.trained.model, Adaline):
        return (
            "The matrix gain turns the full batch into Newton's method, which solves least "
            f"squares in one step; {mend}."
        )
    return f"All three use the matrix gain, which lets the full batch take long steps; {mend}."


def for_batches(courses: Courses) -> str:
    single, _, total = courses.values()
    _, *batched = courses
    tuned = [f"the {name}" for name in batched if courses[name].trained.training.applies("rate")]
    parts = [
        _matrix_gain(single, total),
        _first_pass(single, total),
        f"The best of several learning rates was taken for {listed(tuned)}.",
    ]
    return " ".join(part for part in parts if part)
