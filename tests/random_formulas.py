"""Random formulas, each with a plain Python twin to check it against."""

import numpy as np

_UNARY = ["sin({})", "cos({})", "tanh({})", "arctan({})", "exp(-({})**2)", "log(1 + ({})**2)"]
_UNARY += ["sqrt(2 + ({})**2)", "({})**2", "({})**3", "(-({}))", "(1.5 + sin({}))**0.7"]
_BINARY = ["({} + {})", "({} - {})", "({} * {})", "({} / (1 + ({})**2))"]


def random_formula(generator, names="xy", depth=3):
    """Smooth and defined everywhere, in a spelling that both sgdviz and Python read."""
    if depth == 0:
        return str(generator.choice([*names, *names, f"{generator.uniform(0.2, 3):.2f}"]))
    template = generator.choice(_UNARY if generator.random() < 0.45 else _BINARY)
    parts = (random_formula(generator, names, depth - 1) for _ in range(template.count("{}")))
    return str(template).format(*parts)


def by_python(formula, points):
    values = eval(formula, vars(np).copy(), dict(zip("xy", points, strict=False)))
    return values + np.zeros(points.shape[1:])


def finite_differences(function, points, step=1e-6):
    shifts = step * np.eye(len(points))[..., None]
    return np.stack([function(points + d) - function(points - d) for d in shifts]) / (2 * step)
