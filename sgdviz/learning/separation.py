"""Whether some direction helps one example and harms none.

Each row of `leads` is a pull on the weights. No such direction exists just when the pulls can be
made to cancel, with every one counted at least once (Stiemke's lemma). So harmed rows are counted
more and more, by Lawson and Hanson's least squares with no negative weights. Either the sum of the
pulls vanishes, or it comes to harm no row and is itself such a direction.
"""

import numpy as np

from sgdviz.common.arrays import Floats, Ints

#: A smaller sum of pulls has vanished, and a smaller harm for each unit of it is rounding error.
_VANISHED, _HARMLESS = 1e-5, 1e-7


def _best_extras(leads: Floats, total: Floats, rows: Ints, extras: Floats) -> tuple[Ints, Floats]:
    """How much more to count `rows` to cancel `total`. A row whose extra falls to 0 drops out."""
    while True:
        system = np.vstack([leads[rows], -total]).T
        triangle = np.asarray(np.linalg.qr(system, mode="r"))[: len(rows)]
        wanted = np.linalg.solve(triangle[:, :-1], triangle[:, -1])
        falling = np.flatnonzero(wanted < 0)
        if not falling.size:
            return rows, wanted
        parts_of_way = extras[falling] / (extras[falling] - wanted[falling])
        extras = extras + parts_of_way.min() * (wanted - extras)
        spent = falling[parts_of_way.argmin()]
        rows, extras = np.delete(rows, spent), np.delete(extras, spent).clip(min=0)


def has_harmless_direction(leads: Floats) -> bool:
    """Whether there is a d for which `leads @ d` has a positive entry and no negative one."""
    pull = total = leads.sum(axis=0)
    rows: Ints = np.empty(0, int)
    extras: Floats = np.empty(0)
    for _ in range(100 + 10 * len(total)):  # Only rounding error could make it go round in circles.
        if np.abs(pull).sum() <= _VANISHED or len(rows) == len(total):
            return False
        gains = leads @ pull
        gains[rows] = 0  # As least squares has made them, but for rounding.
        if gains.min() >= -_HARMLESS * np.abs(pull).max():
            return True
        rows, extras = np.append(rows, gains.argmin()), np.append(extras, 0)
        rows, extras = _best_extras(leads, total, rows, extras)
        pull = total + extras @ leads[rows]
    return False
