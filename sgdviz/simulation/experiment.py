"""The frozen, validated description of a search on a landscape."""

import contextlib
import dataclasses
import difflib
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, TypeAdapter, ValidationError, field_validator

from sgdviz.common.errors import InputError, quoted
from sgdviz.common.jobs import Job, portion
from sgdviz.common.wording import listed, number
from sgdviz.common.work import DRAW
from sgdviz.engine.own import Own
from sgdviz.engine.randomness import TILE
from sgdviz.engine.rule import BATCH_SIZE, Rule
from sgdviz.formulas import first_release
from sgdviz.formulas.cost import Cost, compile_cost
from sgdviz.formulas.parser import Formula, parse
from sgdviz.formulas.tokens import plain_name
from sgdviz.formulas.tracing import traced
from sgdviz.landscapes.catalogue import CATALOGUE, Entry
from sgdviz.landscapes.landscape import Landscape
from sgdviz.landscapes.survey import survey, surveying
from sgdviz.landscapes.view import View
from sgdviz.settings import links
from sgdviz.settings.base import Commas, Frozen, setting
from sgdviz.settings.knobs import Choice, Knob, Number, Text

PARAMETER = "p."
_FARTHEST = 1e15
#: In updates: to find one run's basin, and by dimension, to find a landscape's minima.
_SORTING, _SURVEY = 150, {1: 2e4, 2: 5e6}
_FORMULA_HELP = (
    "In x, or x and y, such as x^4 - 2x^2 + a*sin(5x), or pasted from code or LaTeX. Any other "
    "letter gets a slider. "
    "Put ; between the losses of single examples."
)
_Point = Annotated[tuple[Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST)], ...], Commas]
_POINT: TypeAdapter[tuple[float, ...]] = TypeAdapter(_Point)


def _catalogue_name(cost: str) -> str | None:
    name = cost.strip().lower().replace("_", "-").replace(" ", "-")
    return name if name in CATALOGUE else None


def _read_cost(cost: object, parameters: Iterable[str] = ()) -> tuple[str, Entry]:
    """The cost as links spell it, and its catalogue entry or the like of one."""
    if callable(cost):
        cost = traced(cost)
    if not isinstance(cost, str):
        message = "cost must be a catalogue name, a formula such as 'x^2', or a Python function."
        raise InputError("cost", message)
    if name := _catalogue_name(cost):
        return name, CATALOGUE[name]
    try:
        text = parse(cost.strip(), frozenset(parameters)).starred
    except InputError:
        if close := difflib.get_close_matches(cost[:40].lower(), CATALOGUE, n=1, cutoff=0.75):
            message = f"The cost {quoted(cost)} is not in the catalogue; try {close[0]}."
            raise InputError("cost", message) from None
        raise
    return text, Entry("Your own formula", text, "", {"start": "random"})


def _view_around(start: object, dimensions: int) -> tuple[float, ...]:
    """A typed formula's view: from −3 to 3, unless that would hide the start."""
    point: tuple[float, ...] = ()
    with contextlib.suppress(ValidationError):  # A random start, or one that is refused later.
        point = _POINT.validate_python(start)
    view: list[float] = []
    for at in point if len(point) == dimensions else (0.0,) * dimensions:
        half = max(3, math.ceil(1.5 * abs(at))) if abs(at) <= 100 else max(5, 1e-6 * abs(at))
        view += (-half, half) if abs(at) <= 100 else (at - half, at + half)
    return tuple(view)


class Experiment(Rule):
    """A cost, a start and an update rule. docs/links.md lists every field.

    >>> Experiment(cost="x^2", start=1, rate=0.1).replace(steps=5).steps
    5
    """

    cost: str = setting(Text("Formula", "hassoun", help=_FORMULA_HELP))
    parameters: Annotated[Mapping[str, float], AfterValidator(Frozen)] = Field(default_factory=dict)
    view: _Point = setting(
        Text(
            "View",
            (-3, 3),
            "the two ends of each axis, such as -3, 3, all within ±1e15",
            "What is drawn and searched for minima. It is not a wall.",
        )
    )
    start: Literal["random"] | _Point = setting(
        Text(
            "Start",
            "random",
            "a number, a pair of numbers (each within ±1e15) or random",
            "A point, or random. A click on the landscape sets it too.",
        )
    )
    sampling: str = setting(
        Choice(
            "Gradient from",
            "replacement",
            {"replacement": "A random batch", "total": "The full batch"},
        )
    )
    batch: int = setting(BATCH_SIZE)
    precision: str = setting(
        Choice(
            "Gradient precision",
            "double",
            {"double": "Double", "single": "Single (faster)"},
            "Positions are always kept in double precision.",
        )
    )

    if TYPE_CHECKING:  # Fields take more than they hold: a start may be a number or a text.

        def __init__(self, /, **values: Any) -> None: ...

    @classmethod
    def with_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        given = values.get("parameters", {})
        if not isinstance(given, Mapping):
            raise InputError("parameters", "parameters must be a dict, such as {'a': 2}.")
        given = {plain_name(str(name)): value for name, value in given.items()}
        cost, entry = _read_cost(values.get("cost", cls.knobs()["cost"].default), given)
        formula = parse(entry.formula, frozenset(given))
        held = frozenset(formula.parameters)
        cost = first_release.unmistakable(cost, held, len(formula.variables))
        filled = {**entry.defaults, **values, "cost": cost}
        filled.setdefault("view", _view_around(filled["start"], len(formula.variables)))
        filled.setdefault("steps", cls.knobs()["steps"].default)
        if unknown := sorted(given.keys() - set(formula.parameters)):
            key = PARAMETER + unknown[0]
            raise InputError(key, f"{quoted(key)} is not a parameter of this cost; remove it.")
        filled["parameters"] = {
            name: given.get(name, _parameter_knob(entry, name).default)
            for name in formula.parameters
        }
        return super().with_defaults(filled)

    @field_validator("parameters", mode="before")
    @classmethod
    def _check_parameters(cls, given: dict[str, Any]) -> dict[str, float]:
        for name, value in given.items():
            try:
                _POINT.validate_python([value])
            except ValidationError:
                key, said = PARAMETER + name, f"must be a number within ±1e15, not {quoted(value)}."
                raise InputError(key, f"{key} {said}", f"Parameter {name} {said}") from None
        return given

    def check(self) -> None:
        super().check()
        names = self.formula.variables
        of = f"for a cost in {' and '.join(names)}"
        if len(self.view) != 2 * self.dimensions:
            wanted = ", ".join(f"lowest {name}, highest {name}" for name in names)
            raise self.refusal("view", f"must be {wanted} {of}, with points for decimals")
        for low, high in zip(self.view[::2], self.view[1::2], strict=True):
            if not low < high:
                raise self.refusal("view", "must give each low end first, below its high end")
            if high - low < max(1e-9 * max(abs(low), abs(high)), 1e-12):
                raise self.refusal("view", "is too narrow to compute in; widen it")
        function = self.function
        if self.start == "random":
            return
        if len(self.start) != self.dimensions:
            wanted = "one number" if self.dimensions == 1 else "two numbers"
            raise self.refusal("start", f"must be {wanted} {of}, with points for decimals")
        if not np.isfinite(function.value(np.array(self.start)[:, None])[0]):
            where = links.as_text(self.start)
            raise InputError("start", f"The cost is undefined at {where}; start elsewhere.")

    @property
    def entry(self) -> Entry:
        """The catalogue's entry, or a plain one for a typed formula."""
        return CATALOGUE.get(self.cost) or _read_cost(self.cost, self.parameters)[1]

    @property
    def formula(self) -> Formula:
        return parse(self.entry.formula, frozenset(self.parameters))

    @property
    def typed_parameters(self) -> dict[str, float]:
        """A typed formula's parameters at their first values. They tell it from its variables."""
        return {} if self.cost in CATALOGUE else dict.fromkeys(self.parameters, 1.0)

    @property
    def reading(self) -> str:
        """Which of a typed formula's letters were not taken for variables, or "" if none."""
        if self.cost in CATALOGUE or not self.parameters:
            return ""
        held = listed(f"{name} is held at {number(v, 6)}" for name, v in self.parameters.items())
        sentence = f"The cost is a function of {listed(self.formula.variables)}; {held}."
        if self.dimensions == 2:
            return sentence
        variable, parameter = self.formula.variables[0], next(iter(self.parameters))
        heading = f"C({variable}, {parameter}) ="
        return f"{sentence} To make {parameter} a variable, begin the formula with “{heading}”."

    @property
    def dimensions(self) -> int:
        return len(self.formula.variables)

    @property
    def function(self) -> Cost:
        """The cost's value and derivatives."""
        return compile_cost(self.entry.formula, tuple(self.parameters.items()))

    @property
    def landscape(self) -> Landscape:
        """The cost's minima and basins in the view."""
        return survey(self.function, self.view)

    def surveying(self, mapped: bool = False, critical: bool = False) -> Job[Landscape]:
        """`landscape`, perhaps with its basin map and critical points, which are then at hand."""
        landscape = yield from surveying(self.function, self.view)
        if mapped:
            yield from portion(landscape.mapping(), 0, 0)
        if critical:
            yield from portion(landscape.finding_critical_points(), 0, 0)
        return landscape

    @property
    def is_sampled(self) -> bool:
        """Whether each step sees only some of the examples."""
        return self.applies("batch")

    @property
    def is_random(self) -> bool:
        """Whether runs can differ from each other."""
        may_draw = isinstance(self.optimizer, Own)  # A user's rule may draw numbers of its own.
        return self.start == "random" or self.beta > 0 or self.is_sampled or may_draw

    def usual_rates(self) -> dict[str, float]:
        defaults, width = self.entry.defaults, min(np.diff(self.view)[::2].tolist())
        if "rate" in defaults and "optimizer" not in defaults:
            return {"slope": defaults["rate"], "width": width, "one": 1.0}
        # Half the stability limit, for the curvature of all but the steepest tenth of the view.
        points = View(self.view).grid(33).reshape(self.dimensions, -1)
        bends = np.nan_to_num(np.abs(self.function.quadratic(points)[2]).max(axis=(0, 1)))
        return {"slope": 1 / max(float(np.quantile(bends, 0.9)), 10), "width": width, "one": 1.0}

    @property
    def heaviness(self) -> float:
        """The updates that one gradient counts for. A formula such as x·sin(1/x) has about 1."""
        return 0.4 + self.function.gradient_program(sampled=self.is_sampled).length / 30

    def work_of(self, runs: float, loops: int = 1) -> float:
        """With sorting the runs into basins, a survey for each loop, and the drawing of batches."""
        # A long formula is slow to evaluate, and is apt to have many minima too.
        judging = _SORTING * runs + _SURVEY[self.dimensions] * self.heaviness * loops
        draws = self.steps * self.batch * (runs + loops * TILE) if self.is_sampled else 0
        return self.heaviness * (super().work_of(runs, loops) + judging) + DRAW * draws

    def applies(self, name: str) -> bool:
        if name in ("sampling", "batch") and len(self.formula.examples) == 1:
            return False
        if name == "batch":
            return self.sampling == "replacement"
        return bool(self.parameters) if name == "parameters" else super().applies(name)

    def knob(self, key: str) -> Knob:
        if key.startswith(PARAMETER):
            return _parameter_knob(self.entry, key.removeprefix(PARAMETER))
        knob = super().knob(key)
        if key == "beta" and isinstance(knob, Number):
            # What counts as loud depends on the landscape's slopes.
            usual = self.entry.defaults.get("beta")
            return dataclasses.replace(knob, slider=(0, 2.5 * usual if usual else 20))
        return knob

    def values(self) -> dict[str, Any]:
        values = super().values()
        first = [name for name in ("cost", "parameters", "view", "start") if name in values]
        return {name: values[name] for name in (*first, *values)}

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed. `parameters` need name only those that change."""
        given, kept = dict(changes.pop("parameters", {})), dict(self.parameters)
        if changes.get("cost", self.cost) != self.cost:
            text = _read_cost(changes["cost"], given)[1].formula
            names = parse(text, frozenset(given)).parameters
            kept = {name: value for name, value in kept.items() if name in names}
        parameters = kept | given
        return super().replace(**changes, parameters=parameters)

    def flat_values(self) -> dict[str, Any]:
        values = self.values()
        parameters = values.pop("parameters", {})
        return values | {PARAMETER + name: value for name, value in parameters.items()}

    @classmethod
    def from_pairs(cls, pairs: Mapping[str, str]) -> Self:
        cost, given = pairs.get("cost", "").strip(), links.section(pairs, PARAMETER)
        if {"cost", "view", "precision"} <= pairs.keys():  # A whole link, which may be an old one.
            dimensions = len(pairs["view"].split(",")) // 2
            cost = first_release.respelled(cost, frozenset(given), dimensions)
            pairs = {**pairs, "cost": cost}
        if cost and not _catalogue_name(cost) and _read_cost(cost, given)[0] != cost:
            raise InputError(
                "cost",
                "The link's cost has a space between two terms, which is how a bare + arrives; "
                "write %2B for a sum or * for a product.",
            )
        fields = {key: text for key, text in pairs.items() if not key.startswith(PARAMETER)}
        return cls(**{"parameters": given, **fields})


def _parameter_knob(entry: Entry, name: str) -> Number:
    plain = Number(f"Parameter {name}", 1, -_FARTHEST, _FARTHEST, slider=(-5, 5))
    return entry.parameters.get(name, plain)
