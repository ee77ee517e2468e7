"""What a request will cost, reckoned before it runs.

The unit is the *update*: one step of one run on a short formula. The figures come from timing
pages on one core, and most are right to within a factor of three.
"""

from sgdviz.common.errors import InputError
from sgdviz.common.wording import count_of

SECOND = 1e8
#: Python's own share of a step, however few runs take it.
STEP = 2500
#: One random number. They are drawn for a whole tile of runs at a time.
DRAW = 0.2
#: A prediction stops at a cap of its own, which is about this.
PREDICTION = 4 * SECOND


def _duration(work: float) -> str:
    seconds = work / SECOND
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return count_of(round(seconds / length), unit)
    return count_of(round(seconds), "second")


def check_work(work: float, most: float, field: str, mend: str) -> None:
    if work > most:
        about, limit = _duration(work), _duration(most)
        estimate = f"just over {limit}" if about == limit else f"about {about}"
        raise InputError(
            field, f"That would take {estimate}, and the limit here is {limit}; {mend}."
        )
