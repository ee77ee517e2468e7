"""Networks with one hidden layer, of sigmoids or of radial bumps, and backpropagation."""

from abc import abstractmethod

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.engine.randomness import Stream
from sgdviz.learning.examples import Examples
from sgdviz.learning.model import Model, Weights, affine, affine_gradient, unstandardised
from sgdviz.learning.prototypes import CANDIDATES, distances, picked, pulled


class Network(Model):
    """J = ½‖o − d‖². The output is a sigmoid for classes, and a plain sum for a number."""

    #: What a hidden unit has besides a weight for each input.
    extra: str

    def __init__(
        self, examples: Examples, k: int, spread: float, twist: float, target: float
    ) -> None:
        super().__init__(examples)
        self.units = [f"unit {n + 1}" for n in range(k)]
        self._spread, self._twist, self._target = spread, twist, target
        own = [*examples.features, self.extra]
        self.names = [f"{name} of {unit}" for unit in self.units for name in own]
        #: The hidden layer's weights come first, and there are so many.
        self.hidden_size = len(self.names)
        self.names += [f"{unit} to {out}" for out in self.outputs for unit in [*self.units, "bias"]]

    @abstractmethod
    def _hidden(self, first: Floats, x: Floats) -> tuple[Floats, Floats]:
        """The hidden units' values, and what `_hidden_gradient` needs of this pass."""

    @abstractmethod
    def _hidden_gradient(self, first: Floats, x: Floats, errors: Floats, kept: Floats) -> Floats:
        """Given ∂J/∂(the hidden units' values)."""

    @abstractmethod
    def _hidden_in_units(self, first: Floats) -> Floats: ...

    def _layers(self, w: Floats) -> tuple[Floats, Floats]:
        first, second = w[: self.hidden_size], w[self.hidden_size :]
        runs = w.shape[1]
        return first.reshape(len(self.units), -1, runs), second.reshape(len(self.outputs), -1, runs)

    def _sigmoid(self, sums: Floats) -> tuple[Floats, Floats]:
        """tanh(a) + twist × a, and its slope."""
        values = np.tanh(sums)
        slopes = 1 + self._twist - values * values
        return values + self._twist * sums if self._twist else values, slopes

    def _output(self, second: Floats, hidden: Floats) -> tuple[Floats, Floats | float]:
        sums = affine(second, hidden)
        return self._sigmoid(sums) if self.examples.classes else (sums, 1.0)

    def targets(self, labels: Floats) -> Floats:
        return super().targets(labels) * (self._target if self.examples.classes else 1)

    def start(self, stream: Stream) -> Floats:
        return self._spread * (2 * stream.uniform(len(self.names)) - 1)

    def scores(self, w: Floats, x: Floats) -> Floats:
        first, second = self._layers(w)
        return self._output(second, self._hidden(first, x)[0])[0]

    def loss(self, w: Floats, x: Floats, y: Floats) -> Floats:
        return np.asarray(np.square(self.scores(w, x) - y).sum(axis=0) / 2)

    def gradient(self, w: Floats, x: Floats, y: Floats) -> Floats:
        first, second = self._layers(w)
        hidden, kept = self._hidden(first, x)
        output, slopes = self._output(second, hidden)
        errors = (output - y) * slopes
        passed_back = np.einsum("our,oer->uer", second[:, :-1], errors)
        return np.concatenate(
            [self._hidden_gradient(first, x, passed_back, kept), affine_gradient(errors, hidden)]
        )

    def described(self, w: Floats) -> Weights:
        examples = self.examples
        first, second = (layer[..., 0] for layer in self._layers(w[:, None]))
        second = second * examples.scale[-1]
        second[:, -1] += examples.centre[-1]
        hidden = np.pad(self._hidden_in_units(first), ((0, 1), (0, 0)), constant_values=np.nan)
        columns = [*examples.features, self.extra, *(f"to {name}" for name in self.outputs)]
        return Weights([*self.units, "bias"], columns, np.hstack([hidden, second.T]))


class Multilayer(Network):
    extra = "bias"

    def _hidden(self, first: Floats, x: Floats) -> tuple[Floats, Floats]:
        return self._sigmoid(affine(first, x))

    def _hidden_gradient(self, first: Floats, x: Floats, errors: Floats, kept: Floats) -> Floats:
        return affine_gradient(errors * kept, x)

    def _hidden_in_units(self, first: Floats) -> Floats:
        return unstandardised(first, self.examples)


class RadialBasis(Network):
    """A unit is exp(−‖x − c‖² / (2σ²)). Learning log σ keeps the width positive."""

    extra = "log width"
    candidates = CANDIDATES

    def start(self, stream: Stream) -> Floats:
        w = super().start(stream)
        first = self._layers(w)[0]
        first[:, :-1] = picked(self.examples.inputs, stream.uniform(len(self.units)))
        first[:, -1] = np.log(self.examples.inputs.var(axis=1).sum() / 4 or 1) / 2
        return w

    def _hidden(self, first: Floats, x: Floats) -> tuple[Floats, Floats]:
        squares = distances(first[:, :-1], x) * np.exp(-2 * first[:, -1:])
        values = np.exp(-0.5 * squares)
        return values, np.stack([values, squares])

    def _hidden_gradient(self, first: Floats, x: Floats, errors: Floats, kept: Floats) -> Floats:
        values, squares = kept
        errors = errors * values
        centres = pulled(first[:, :-1], x, -errors * np.exp(-2 * first[:, -1:]))
        widths = (errors * squares).mean(axis=1, keepdims=True)
        parts = [centres.reshape(len(first), self.inputs, -1), widths]
        return np.concatenate(parts, axis=1).reshape(self.hidden_size, -1)

    def _hidden_in_units(self, first: Floats) -> Floats:
        centres = self.examples.centre[:-1] + self.examples.scale[:-1] * first[:, :-1]
        return np.column_stack([centres, first[:, -1]])
