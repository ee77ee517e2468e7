"""Two to six variants of one experiment. In a link, `vs2.` to `vs6.` hold how each differs."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from sgdviz.common.errors import InputError
from sgdviz.engine.rule import OWN_KNOBS
from sgdviz.settings import links
from sgdviz.settings.knobs import Choice, Number, Switch, symbol_of
from sgdviz.simulation.editing import edited
from sgdviz.simulation.experiment import PARAMETER, Experiment

MOST_VARIANTS = 6
_NAMED_DIFFERENCES = 3
#: What counts as large for these depends on the landscape.
_RELATIVE = ("rate", "beta", "alpha")


def prefix_of(index: int) -> str:
    return f"vs{index + 1}." if index else ""


def _variant(first: Experiment, prefix: str, own: Mapping[str, str]) -> Experiment:
    shared = {
        key: text
        for key, text in first.pairs().items()
        if not ("cost" in own and key.startswith(PARAMETER))
    }
    try:
        return Experiment.from_pairs(shared | dict(own))
    except InputError as error:
        key = prefix + error.field
        raise InputError(key, f"In {key}: {error}", error.at_control) from None


def _told(variant: Experiment, key: str, digits: int) -> str:
    knob, text = variant.knob(key), variant.in_words(key)
    if isinstance(knob, Switch):
        return "averaging" if variant.average else "no averaging"
    if isinstance(knob, Choice):
        return text
    if isinstance(knob, Number) and not (knob.whole or text == knob.blank):
        text = links.as_text(float(f"{float(text):.{digits}g}"))
    return f"{symbol_of(knob.label)} = {text[:24]}"


@dataclass(frozen=True)
class Comparison:
    variants: tuple[Experiment, ...]
    #: The link keys that each variant sets for itself, even while their values agree.
    chosen: frozenset[str]
    #: From Python. A page names each variant by its settings.
    names: tuple[str, ...] = ()

    @classmethod
    def from_pairs(cls, pairs: Mapping[str, str]) -> Self:
        """A lone experiment gets a second variant with half its noise, or else half its rate."""
        first = Experiment.from_pairs(links.section(pairs, ""))
        prefixes = map(prefix_of, range(1, MOST_VARIANTS))
        others = {prefix: own for prefix in prefixes if (own := links.section(pairs, prefix))}
        if not others:
            return cls((first,), frozenset(["beta" if first.beta else "rate"])).with_one_more()
        variants = (first, *(_variant(first, prefix, own) for prefix, own in others.items()))
        return cls(variants, frozenset().union(*others.values()))

    @property
    def differing(self) -> list[str]:
        """The link keys whose values are not the same in every variant that has them."""
        pairs = [variant.pairs() for variant in self.variants]
        keys = [key for key in self.keys if len({own[key] for own in pairs if key in own}) > 1]
        return sorted(keys, key=lambda key: key in OWN_KNOBS)

    @property
    def unnamed_differences(self) -> list[str]:
        """The settings that differ, but that the `labels` have no room for."""
        if self.names:
            return []
        labels = {key: v.knob(key).label for v in self.variants for key in v.pairs()}
        return [labels[key].lower() for key in self.differing[_NAMED_DIFFERENCES:]]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for variant in self.variants for key in variant.pairs()))

    @property
    def common_keys(self) -> list[str]:
        """Those that every variant has. The others come with a choice, such as of a schedule."""
        return [key for key in self.keys if all(key in each.pairs() for each in self.variants)]

    @property
    def varied(self) -> list[str]:
        """The link keys that have a control for each variant. One of them applies to all."""
        first = self.variants[0].pairs()
        own = self.chosen | set(self.differing)
        varied = [key for key in self.keys if key in own or key not in first]
        return varied if set(varied) & set(self.common_keys) else [*varied, "rate"]

    def pairs(self) -> dict[str, str]:
        varied = self.varied
        return {
            prefix_of(index) + key: text
            for index, variant in enumerate(self.variants)
            for key, text in (variant.pairs() if index else variant.spoken_pairs()).items()
            if not index or key in varied or ("cost" in varied and key.startswith(PARAMETER))
        }

    @property
    def fingerprint(self) -> str:
        """The link of all the variants, as `Settings.fingerprint` is of one."""
        return links.write(self.pairs())

    @property
    def work(self) -> float:
        """A race takes a second pass, which times the runs."""
        return 2 * sum(variant.work for variant in self.variants)

    @property
    def labels(self) -> list[str]:
        """Each variant by what sets it apart, such as "β = 50" or "Adam, ε = 0.1"."""
        if self.names:
            return list(self.names)

        keys = self.differing[:_NAMED_DIFFERENCES]
        for digits in (3, 6, 17):  # As few as tell the variants apart.
            labels = [
                ", ".join(_told(variant, key, digits) for key in keys if key in variant.pairs())
                for variant in self.variants
            ]
            if len(set(labels)) == len(labels) and all(labels):
                return labels
        return [f"variant {n} ({label})".removesuffix(" ()") for n, label in enumerate(labels, 1)]

    def edited(
        self, texts: Mapping[str, str], only: int | None = None, earlier: Iterable[Experiment] = ()
    ) -> Self:
        """After an edit to one variant, or to what they share."""
        if only is None and "cost" in texts:
            fresh = edited(self.variants[0], texts, earlier)
            return replace(self, variants=tuple(self._moved(old, fresh) for old in self.variants))
        variants = (
            edited(variant, texts, earlier) if only in (None, index) else variant
            for index, variant in enumerate(self.variants)
        )
        return replace(self, variants=tuple(variants))

    def _moved(self, variant: Experiment, fresh: Experiment) -> Experiment:
        """A variant on a new landscape. Its rate and noise keep their ratio to the first's."""
        moved, first = fresh, self.variants[0]
        for key in (key for key in self.varied if key in variant.pairs()):
            text = variant.text(key)
            if key in _RELATIVE and getattr(first, key) and getattr(fresh, key):
                text = f"{getattr(variant, key) * getattr(fresh, key) / getattr(first, key):.6g}"
            with contextlib.suppress(InputError):  # A start or a parameter may not fit there.
                moved = moved.edited({key: text})
        return moved

    def varying(self, keys: Iterable[str]) -> Self:
        """With these keys set apart. Any other goes back to the first variant's value."""
        chosen, first = frozenset(keys), self.variants[0]
        variants = (
            _variant(first, "", {k: text for k, text in variant.pairs().items() if k in chosen})
            for variant in self.variants
        )
        return replace(self, variants=tuple(variants), chosen=chosen)

    def with_one_more(self) -> Self:
        """A copy of the last variant, with half the rate or noise if one of those is varied."""
        last = self.variants[-1]
        halved = [{key: getattr(last, key) / 2} for key in _RELATIVE if key in self.varied]
        added = last.replace(**halved[0]) if halved else last
        return replace(self, variants=(*self.variants, added)[:MOST_VARIANTS])

    def without(self, index: int) -> Self:
        """There are always two left."""
        others = self.variants[:index] + self.variants[index + 1 :]
        return replace(self, variants=others) if len(others) > 1 else self
