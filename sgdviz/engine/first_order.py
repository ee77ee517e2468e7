"""Steps that use gradients alone. Those that PyTorch has follow its rules and its constants."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.engine.problem import Now, lengths


def _running_mean(now: Now, name: str, memory: float, *factors: Floats) -> Floats:
    """Of a product. It starts at zero, and keeps the part `memory` of itself at each step."""
    fresh = (1 - memory) * factors[0]
    for factor in factors[1:]:
        fresh *= factor
    if name not in now.state:
        now.state[name] = np.zeros(fresh.shape)
    mean: Floats = now.state[name]
    mean *= memory
    mean += fresh
    return mean


def _velocity(now: Now, momentum: float) -> Floats:
    velocity: Floats = momentum * now.state.get("velocity", np.float64(0)) + now.gradient
    now.state["velocity"] = velocity
    return velocity


def _bias(memory: float, now: Now) -> float:
    """A running mean starts at zero, so it is only this part of what it should be."""
    return 1 - memory ** (now.t + 1)


def _moments(now: Now, beta1: float, beta2: float) -> tuple[Floats, Floats]:
    h = now.gradient
    return _running_mean(now, "mean", beta1, h), _running_mean(now, "squares", beta2, h, h)


def sgd(w: Floats, now: Now) -> Floats:
    w -= now.rate * now.gradient
    return w


def heavy_ball(w: Floats, now: Now, momentum: float) -> Floats:
    w -= now.rate * _velocity(now, momentum)
    return w


def nesterov(w: Floats, now: Now, momentum: float) -> Floats:
    w -= now.rate * (now.gradient + momentum * _velocity(now, momentum))
    return w


def adagrad(w: Floats, now: Now) -> Floats:
    h = now.gradient
    squares = now.state["squares"] = now.state.get("squares", np.float64(0)) + h * h
    w -= now.rate * h / (np.sqrt(squares) + 1e-10)
    return w


def rmsprop(w: Floats, now: Now, smoothing: float) -> Floats:
    h = now.gradient
    w -= now.rate * h / (np.sqrt(_running_mean(now, "squares", smoothing, h, h)) + 1e-8)
    return w


def adadelta(w: Floats, now: Now, smoothing: float) -> Floats:
    h = now.gradient
    squares = _running_mean(now, "squares", smoothing, h, h)
    move = (now.state.get("moves", 0) + 1e-6) / (squares + 1e-6)
    np.sqrt(move, out=move)
    move *= h
    _running_mean(now, "moves", smoothing, move, move)
    move *= now.rate
    w -= move
    return w


def _spread(squares: Floats, beta2: float, now: Now) -> Floats:
    """What Adam divides by: the usual size of each weight's gradient."""
    spread = squares / _bias(beta2, now)
    np.sqrt(spread, out=spread)
    spread += 1e-8
    return spread


def adam(w: Floats, now: Now, beta1: float, beta2: float) -> Floats:
    mean, squares = _moments(now, beta1, beta2)
    w -= now.rate / _bias(beta1, now) * mean / _spread(squares, beta2, now)
    return w


def adamw(w: Floats, now: Now, beta1: float, beta2: float, weight_decay: float) -> Floats:
    w *= 1 - now.rate * weight_decay
    return adam(w, now, beta1, beta2)


def amsgrad(w: Floats, now: Now, beta1: float, beta2: float) -> Floats:
    mean, squares = _moments(now, beta1, beta2)
    largest = now.state["largest"] = np.maximum(now.state.get("largest", 0), squares)
    w -= now.rate / _bias(beta1, now) * mean / _spread(largest, beta2, now)
    return w


def nadam(w: Floats, now: Now, beta1: float, beta2: float) -> Floats:
    mean, squares = _moments(now, beta1, beta2)
    # The momentum warms up from β₁/2, and the step looks one ahead in that.
    this, following = (beta1 * (1 - 0.5 * 0.96 ** (0.004 * (now.t + n))) for n in (1, 2))
    product = now.state["product"] = now.state.get("product", 1) * this
    ahead = following / (1 - product * following) * mean
    ahead += (1 - this) / (1 - product) * now.gradient
    w -= now.rate * ahead / _spread(squares, beta2, now)
    return w


def radam(w: Floats, now: Now, beta1: float, beta2: float) -> Floats:
    mean, squares = _moments(now, beta1, beta2)
    count, longest = now.t + 1, 2 / (1 - beta2) - 1
    # How many steps the average of the squares stands for. With too few it is not trusted.
    span = longest - 2 * count * beta2**count / (1 - beta2**count)
    move = mean / _bias(beta1, now)
    if span > 5:
        trust = (span - 4) * (span - 2) * longest / ((longest - 4) * (longest - 2) * span)
        move *= np.sqrt(trust * (1 - beta2**count)) / (np.sqrt(squares) + 1e-8)
    w -= now.rate * move
    return w


def lion(w: Floats, now: Now, beta1: float, beta2: float) -> Floats:
    w -= now.rate * np.sign(beta1 * now.state.get("mean", 0) + (1 - beta1) * now.gradient)
    _running_mean(now, "mean", beta2, now.gradient)
    return w


def sam(w: Floats, now: Now, rho: float) -> Floats:
    uphill = now.gradient * (rho / (lengths(now.gradient) + 1e-30))
    w -= now.rate * now.estimate_at(w + uphill)
    return w


def svrg(w: Floats, now: Now, snapshot: int) -> Floats:
    if now.t % snapshot == 0:
        now.state["kept"], now.state["total"] = w.copy(), now.gradient_at(w)
    error = now.estimate_at(now.state["kept"], with_noise=False) - now.state["total"]
    w -= now.rate * (now.gradient - error)
    return w
