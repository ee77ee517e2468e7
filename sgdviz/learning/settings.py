"""The frozen, validated description of learning from examples."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.common.errors import InputError
from sgdviz.engine.optimizers import OPTIMIZERS
from sgdviz.engine.own import Own
from sgdviz.engine.rule import BATCH_SIZE, MAX_STEPS, OWN_KNOBS, Rule
from sgdviz.engine.schedules import COOLINGS
from sgdviz.learning.catalogue import MODELS, NETWORKS, ModelKind
from sgdviz.learning.datasets import DATA_SETS, DataSet
from sgdviz.learning.examples import Examples
from sgdviz.learning.model import Model
from sgdviz.settings.base import setting
from sgdviz.settings.knobs import Choice, Knob, Number, Switch, Text

MAX_ROWS = 1_000_000
_MOST_BITS = 10
_MOST_NUMBERS = 10_000_000
#: About a second's work.
QUICK_WORK = 1e9
_MODEL_FIELDS = {name for kind in MODELS.values() for name in kind.fields}
_DATA_FIELDS = {name for data in DATA_SETS.values() for name in data.fields}
_RATE_FIELDS = {"rate", "schedule", "warmup", "optimizer", *OWN_KNOBS}
#: How a training steps, as opposed to what it learns.
_STEP_FIELDS = {*_RATE_FIELDS, "sampling", "batch", "gain", "steps", "runs"}
_SAMPLINGS = {
    "replacement": "Random examples",
    "epochs": "Reshuffled epochs",
    "ordered": "Examples in order",
    "fresh": "Fresh examples",
    "total": "The full batch",
}
_GAINS = {"scalar": "Scalar", "matrix": "Matrix", "macqueen": "MacQueen's 1/n"}
_MARKS = {"auto": "Automatic", "point": "Point", "comma": "Comma"}
_TASKS = {"auto": "Automatic", "classes": "Classes", "numbers": "Numbers"}


def joined_names(names: Iterable[object]) -> str:
    """Column names as a link spells them: a line of CSV, as a name may hold a comma."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return line.getvalue()


def _entry(table: Mapping[str, Any], name: object) -> Any:
    return table.get(str(name).strip().lower())


def _can_learn(kind: ModelKind, data: DataSet) -> bool:
    return not data.generator or bool(data.classes) or kind.learns != ("classes",)


def _asks_for_draws(given: Mapping[str, Any]) -> bool:
    if "sampling" in given:
        return str(given["sampling"]).strip().lower() != "total"
    return "batch" in given or given.get("gain") == "macqueen"


class Training(Rule):
    """A model, its data and an update rule. docs/learning.md lists every field.

    >>> Training(model="kmeans", k=5).data
    'blobs'
    """

    model: str = setting(Choice("Model", "adaline", {n: kind.label for n, kind in MODELS.items()}))
    data: str = setting(Choice("Data", "line", {n: data.label for n, data in DATA_SETS.items()}))
    rows: int = setting(Number("Examples", 100, 2, MAX_ROWS, (4, 1000), log=True, whole=True))
    dimensions: int = setting(Number("Inputs", 2, 1, 100, whole=True))
    sample: int = setting(
        Number("Data seed", 0, 0, 2**32 - 1, whole=True, help="Picks the examples.")
    )
    file: str = setting(Text("File name", ""))
    features: str = setting(Text("Features", "", "column names with commas between them"))
    label: str = setting(Text("Label", "", "a column's name"))
    task: str = setting(Choice("The label holds", "auto", _TASKS))
    decimal: str = setting(
        Choice("Decimal mark", "auto", _MARKS, "For numbers such as 1.234, which read both ways.")
    )
    positive: str = setting(Text("One class against the rest", ""))
    standardise: bool = setting(
        Switch("Standardise", True, "Gives each column a mean of 0 and a standard deviation of 1.")
    )
    copies: int = setting(
        Number(
            "Copies K",
            1,
            1,
            10_000,
            (1, 1000),
            log=True,
            whole=True,
            help="Of every example in the set.",
        )
    )
    k: int = setting(Number("The count", 3, 1, 100, (1, 12), whole=True))
    seeding: str = setting(
        Choice("Start on", "random", {"random": "Random examples", "apart": "Examples far apart"})
    )
    window: float = setting(
        Number(
            "Window δ", 1, 1e-3, 100, (0.1, 10), log=True, help="How near a miss must be to count."
        )
    )
    bias: bool = setting(Switch("Bias", True, "A weight on a constant input of 1."))
    spread: float = setting(
        Number(
            "Spread of first weights", 0, 0, 1000, help="Each starts at random within this of 0."
        )
    )
    decay: float = setting(
        Number(
            "Weight decay", 0, 0, 100, (1e-5, 0.1), log=True, help="Times w, added to the gradient."
        )
    )
    twist: float = setting(
        Number("Linear term", 0, 0, 1, help="The sigmoid is tanh(a) plus this times a.")
    )
    target: float = setting(
        Number("Size of the targets", 0.9, 0.01, 10, help="Outputs should be this, or minus this.")
    )
    sampling: str = setting(Choice("Gradient from", "replacement", _SAMPLINGS))
    batch: int = setting(BATCH_SIZE)
    gain: str = setting(
        Choice(
            "Gain",
            "scalar",
            _GAINS,
            "A matrix gain is the rate times the inverse of E xxᵀ. MacQueen's rate is one over "
            "the number of examples that a centroid has won.",
        )
    )
    layered: bool = setting(Switch("Output layer has its own noise"))
    output_beta: float = setting(Number("Output noise size β", 0, 0, 1e12, (0, 0.5)))
    output_alpha: float = setting(Number("Output noise decay α", 0.01, 0, 1e6, (1e-4, 1), log=True))

    if TYPE_CHECKING:  # Fields take more than they hold: features may be a list.

        def __init__(self, /, **values: Any) -> None: ...

    @classmethod
    def with_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        given = dict(values)
        if isinstance(given.get("features"), list | tuple):
            given["features"] = joined_names(given["features"])
        if given.get("features") or given.get("label"):
            given.setdefault("data", "file")
        if given.keys() & {"output_beta", "output_alpha"}:
            given.setdefault("layered", True)
        data = _entry(DATA_SETS, given.get("data"))
        has_classes = data and (data.classes or "label" in data.defaults)
        given.setdefault("model", "logistic" if has_classes else "adaline")
        if not (kind := _entry(MODELS, given["model"])):
            return given
        name = str(given.get("data", kind.defaults["data"])).strip().lower()
        own = DATA_SETS[name].defaults if name in DATA_SETS else {}
        filled = {**kind.defaults, **own, **kind.on.get(name, {})}
        if name == "file" and kind.settling and not _asks_for_draws(given):
            filled |= kind.settling[0]
        if "batch" in given and filled.get("sampling") == "total":
            filled["sampling"] = "replacement"
        optimizer = given.get("optimizer")
        method = _entry(OPTIMIZERS, optimizer)
        is_own = callable(optimizer) or isinstance(optimizer, Own)
        has_own_rate = "rate" in given and filled.get("gain") == "macqueen"
        if is_own or (method and method.needs) or has_own_rate:
            filled["gain"] = "scalar"
        filled |= given
        for key in ("beta", "alpha"):
            filled.setdefault(f"output_{key}", filled.get(key, cls.knobs()[key].default))
        return super().with_defaults(filled)

    def check(self) -> None:
        # A field that the link leaves out must have no effect.
        idle = [name for name in self.knobs() if not self.applies(name)]
        self.__dict__.update({name: self.knobs()[name].default for name in idle})
        super().check()
        self._check_method()
        kind, data = self.kind, DATA_SETS[self.data]
        if not _can_learn(kind, data):
            message = f"{kind.label} needs classes, and “{data.label}” has none; pick other data."
            raise InputError("data", message)
        if self.gain not in kind.gains:
            raise self.refusal("gain", f"must be {' or '.join(kind.gains)} for {kind.label}")
        if self.sampling == "fresh" and not data.generator:
            message = f"“{data.label}” is a fixed set, so it has no fresh examples to draw."
            raise InputError("sampling", message)
        if self.data == "parity" and self.dimensions > _MOST_BITS:
            raise self.refusal("dimensions", f"must be at most {_MOST_BITS} for parity")
        if self.rows * self.dimensions > _MOST_NUMBERS:
            message = f"Examples × inputs must be at most {_MOST_NUMBERS:,}; lower one of them."
            raise InputError("rows", message)

    def _check_method(self) -> None:
        needs, label = self.method.needs, self.method.label
        if "curvature" in needs:
            message = f"{label} keeps a matrix of curvatures, which only the landscapes offer."
            raise InputError("optimizer", message)
        if needs & {"cost", "exact gradient"} and self.sampling == "fresh":
            message = (
                f"{label} needs the whole cost, and fresh examples never end; use a finite set."
            )
            raise InputError("optimizer", message)
        if needs and self.gain != "scalar":
            raise InputError("gain", f"{label} works only with a scalar gain; choose that first.")

    def usual_rates(self) -> dict[str, float]:
        return {"slope": self.kind.defaults.get("rate", 0.01), "width": 1.5, "one": 1.0}

    @property
    def kind(self) -> ModelKind:
        return MODELS[self.model]

    @property
    def uses_table(self) -> bool:
        return "features" in DATA_SETS[self.data].fields

    @property
    def feature_names(self) -> list[str]:
        names = next(csv.reader([" ".join(self.features.split())], skipinitialspace=True), [])
        return [name.strip() for name in names if name.strip()]

    def applies(self, name: str) -> bool:
        if name in ("label", "positive"):
            return name in DATA_SETS[self.data].fields and bool(self.kind.learns)
        if name == "task":
            return name in DATA_SETS[self.data].fields and len(self.kind.learns) == 2
        if name in _DATA_FIELDS | _MODEL_FIELDS:
            return name in (*DATA_SETS[self.data].fields, *self.kind.fields)
        if name in ("decay", "layered", "output_beta", "output_alpha"):
            return self.model in NETWORKS and (self.layered or name in ("decay", "layered"))
        if name in _RATE_FIELDS and self.gain == "macqueen":
            return False
        return self.sampling != "total" if name == "batch" else super().applies(name)

    def knob(self, key: str) -> Knob:
        knob = super().knob(key)
        if isinstance(knob, Choice) and key == "optimizer":
            usable = {
                n: kind.label for n, kind in OPTIMIZERS.items() if "curvature" not in kind.needs
            }
            return dataclasses.replace(knob, options=usable)
        if isinstance(knob, Choice) and key == "gain":
            return dataclasses.replace(knob, options={n: _GAINS[n] for n in self.kind.gains})
        if isinstance(knob, Choice) and key == "sampling" and not DATA_SETS[self.data].generator:
            fixed = {name: label for name, label in _SAMPLINGS.items() if name != "fresh"}
            return dataclasses.replace(knob, options=fixed)
        if isinstance(knob, Number) and key in ("beta", "rate"):
            return dataclasses.replace(knob, slider=(0, 0.5) if key == "beta" else (1e-4, 10))
        return dataclasses.replace(knob, label=self.kind.counts) if key == "k" else knob

    def values(self) -> dict[str, Any]:
        return {"model": self.model, "data": self.data} | super().values()

    def edited(self, texts: Mapping[str, str]) -> Self:
        """Another model or data set brings its own defaults, and keeps the other where it can."""
        if _asks_for_draws(texts) and self.settles:
            return self.drawing().edited(texts)
        if texts == {"sampling": "total"} and self.settling() != self:
            return self.settling()
        if not texts.keys() & {"model", "data"}:
            return super().edited(dict(texts) | ({"positive": ""} if "label" in texts else {}))
        kept: dict[str, Any] = {"model": self.model, "seed": self.seed}
        if "model" in texts:
            data, kind = DATA_SETS[self.data], _entry(MODELS, texts["model"])
            # Clusters of a line would be no lesson.
            is_curve = data.generator and not data.classes
            if kind and (not is_curve or "numbers" in kind.learns):
                own = {name: getattr(self, name) for name in data.fields if self.applies(name)}
                kept |= own | {"data": self.data}
        elif self.model in NETWORKS:
            kept["beta"] = self.beta
        return type(self)(**kept | dict(texts))

    def _stepping_by(self, rule: Mapping[str, Any]) -> Self:
        """With that rule, and the defaults for whatever it leaves open."""
        kept = {name: value for name, value in self.values().items() if name not in _STEP_FIELDS}
        return type(self)(**kept, **rule)

    @property
    def settles(self) -> bool:
        """Whether it steps by one of the default rules for a table's optimum."""
        rules = self.kind.settling if self.data == "file" else ()
        return any(self == self._stepping_by(rule) for rule in rules)

    def settling(self) -> Self:
        """The other way round from `drawing`."""
        has_rules = self.data == "file" and bool(self.kind.settling)
        is_default = has_rules and self == self._stepping_by({"sampling": "epochs"})
        return self._stepping_by({"sampling": "total"}) if is_default else self

    def drawing(self) -> Self:
        """With the defaults for drawn examples in place of a settling rule, too bold for them."""
        return self._stepping_by({"sampling": "epochs"}) if self.settles else self

    def sized_for(self, examples: Examples, most_work: float = QUICK_WORK) -> Self:
        """A default rule that would take long on so many examples gives way to a cheaper one."""
        if not self.settles or self.work_on(examples) <= most_work:
            return self
        choices = [self._stepping_by(rule) for rule in self.kind.settling]
        for choice in choices:
            if choice.work_on(examples) <= most_work:
                return choice
        return min(choices[-1], self.drawing(), key=lambda choice: choice.work_on(examples))

    def make_model(self, examples: Examples) -> Model:
        return self.kind.make(examples, **{name: getattr(self, name) for name in self.kind.fields})

    @np.errstate(under="ignore")
    def output_amplitudes(self, t: Floats) -> Floats:
        """c(t) of a network's output layer."""
        if not self.layered:
            return self.amplitudes(t)
        return COOLINGS[self.noise].values(t, self.output_beta, self.output_alpha)

    def examples_per_step(self, examples: Examples) -> int:
        return examples.rows * self.copies if self.sampling == "total" else self.batch

    def work_on(self, examples: Examples) -> float:
        """Runs × weights × the examples met: those of every step, and all for the last cost."""
        met = self.steps * self.examples_per_step(examples) + examples.rows
        if "cost" in self.method.needs:
            met += 3 * self.steps * examples.rows
        if "second estimate" in self.method.needs:
            met = 2 * met + self.steps * examples.rows // self.values().get("snapshot", MAX_STEPS)
        return float(self.runs) * len(self.make_model(examples).names) * met

    @property
    def work(self) -> float:
        """The least that it can be. `effort.py` has the whole, which needs the examples."""
        return self.work_of(self.runs * self.batch)
