"""What a user means by giving an experiment another cost: what stays, and what must follow."""

import contextlib
import difflib
from collections.abc import Iterable, Mapping
from typing import Any

from sgdviz.common.errors import InputError
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.simulation.experiment import Experiment

#: What counts as large for these depends on the landscape, so one from the catalogue sets them.
_SCALED = ("view", "start", "rate", "beta", "alpha", "steps", "floor", "clip")


def _are_alike(one: str, other: str) -> bool:
    """Whether one formula is the other mended, and no new landscape."""
    matcher = difflib.SequenceMatcher(None, one.replace(" ", ""), other.replace(" ", ""))
    return matcher.ratio() >= 0.7


def _own_choices(experiment: Experiment) -> dict[str, Any]:
    """The settings that did not come with the landscape, or with the one that it was typed over."""
    cost, view = experiment.cost, experiment.view
    origins = (
        name
        for name, entry in CATALOGUE.items()
        if name == cost or (entry.defaults["view"] == view and _are_alike(entry.formula, cost))
    )
    blank = "x" if experiment.dimensions == 1 else "x*y"
    defaults = Experiment(cost=next(origins, blank)).values()
    return {
        name: value
        for name, value in experiment.values().items()
        if name not in ("cost", "parameters") and value != defaults.get(name)
    }


def _mended(old: Experiment, fresh: Experiment, earlier: Iterable[Experiment]) -> dict[str, Any]:
    """All the settings. What a slip in the formula took away is found in the `earlier` ones."""
    versions = [old, *(each for each in earlier if _are_alike(each.entry.formula, fresh.cost))]
    known = {name: value for each in versions[::-1] for name, value in each.parameters.items()}
    parameters = {name: known.get(name, value) for name, value in fresh.parameters.items()}
    if twin := next((each for each in versions if each.dimensions == fresh.dimensions), None):
        place = {"view": twin.view, "start": twin.start}
    elif fresh.dimensions == 1:
        start = old.start if old.start == "random" else old.start[:1]
        place = {"view": old.view[:2], "start": start}
    else:
        place = {"view": old.view + fresh.view[2:], "start": "random"}
    return old.values() | place | {"parameters": parameters}


def with_cost(old: Experiment, text: str, earlier: Iterable[Experiment] = ()) -> Experiment:
    """What the user set stays. What came with the old landscape goes with it."""
    fresh = Experiment(cost=text)
    if fresh.cost not in CATALOGUE and _are_alike(old.entry.formula, fresh.cost):
        kept = _mended(old, fresh, earlier)
    else:
        kept = _own_choices(old)
        if fresh.cost in CATALOGUE:
            kept = {name: value for name, value in kept.items() if name not in _SCALED}
        if fresh.dimensions != old.dimensions:
            kept = {name: value for name, value in kept.items() if name not in ("view", "start")}
        if old.lasts_the_run:
            kept.pop("period", None)
        if "rate" not in kept and kept.get("optimizer", fresh.optimizer) != fresh.optimizer:
            kept["rate"] = fresh.edited({"optimizer": old.optimizer}).rate
    kept["cost"] = fresh.cost
    with contextlib.suppress(InputError):  # The new cost may be undefined at the old start.
        return Experiment(**kept)
    return Experiment(**kept | {"start": "random"})


def edited(
    old: Experiment, texts: Mapping[str, str], earlier: Iterable[Experiment] = ()
) -> Experiment:
    """After a user has entered `texts` in the controls of those link keys."""
    if "cost" in texts:
        old = with_cost(old, texts["cost"], earlier)
    return old.edited({key: text for key, text in texts.items() if key != "cost"})
