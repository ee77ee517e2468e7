"""Frozen, validated settings that a link can hold: the base of `Experiment` and of page options."""

import functools
import re
from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn, Protocol, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, ValidationError

from sgdviz.common.errors import InputError, quoted
from sgdviz.settings import links
from sgdviz.settings.knobs import Choice, Knob, Number, Switch, Unlisted


def _as_shown(value: object) -> object:
    """Pages print a true minus sign, so one may be typed back."""
    return value.replace("−", "-") if isinstance(value, str) else value


def _read_whole(value: object) -> object:
    """Lets a whole number be typed as 1e4 or 10,000. In any other, a comma may be a point."""
    if not isinstance(value, str):
        return value
    return float(re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", value))


def _split_commas(value: Any) -> Any:
    if isinstance(value, str):
        return [
            _as_shown(part.strip()) for part in value.strip("()[] ").split(",") if value.strip()
        ]
    return value if hasattr(value, "__len__") else [value]


#: Marks a tuple field that links and text boxes spell with commas.
Commas = BeforeValidator(_split_commas)


class Frozen(dict[str, float]):
    """A dict that refuses changes, which would leave its settings' link behind."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("Settings are frozen; make a changed copy with replace(parameters={…}).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[object, ...]:
        return Frozen, (dict(self),)


def setting(knob: Knob) -> Any:
    """The pydantic field for a knob: `rate: float = setting(Number(...))`."""
    field: Any = Field(knob.default, validate_default=True)
    if isinstance(knob, Number):
        field = Field(knob.default, ge=knob.low, le=knob.high, validate_default=True)
        if knob.whole:
            field.metadata.append(BeforeValidator(_read_whole))
        field.metadata.append(BeforeValidator(_as_shown))
        if knob.blank:
            field.metadata.append(_or_blank(knob))
    if isinstance(knob, Choice):
        field.metadata.append(_one_of(knob))
    field.metadata.append(knob)
    return field


def _or_blank(knob: Number) -> BeforeValidator:
    def read(value: object) -> object:
        is_blank = isinstance(value, str) and value.strip().lower() in ("", knob.blank)
        return knob.default if is_blank else value

    return BeforeValidator(read)


def _one_of(knob: Choice) -> PlainValidator:
    def check(value: object) -> str:
        if isinstance(value, Unlisted):
            return value
        name = str(value).strip().lower()
        if name not in knob.options:
            raise ValueError(name)
        return name

    return PlainValidator(check)


class Settings(BaseModel):
    """Two settings are equal when their links are."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    #: What the keys start with in a link: "" for the experiment, "page." or "show." for the rest.
    prefix: ClassVar[str] = ""
    #: Fields that a link leaves out while they have their defaults, which so must never change.
    quiet: ClassVar[tuple[str, ...]] = ()

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**self.with_defaults(values))
        except ValidationError as invalid:
            raise self._explain(invalid, values) from None
        self.check()

    @classmethod
    def with_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Override to fill in defaults that depend on other, still unvalidated, values."""
        return values

    def check(self) -> None:
        """Override to raise `InputError` where valid fields do not fit together."""

    def applies(self, name: str) -> bool:
        """Override to leave out of links and controls a field that has no effect just now."""
        return True

    def why_idle(self, name: str) -> str:
        """Override for a field that stays on offer while another leaves it nothing to do."""
        return ""

    @property
    def ignores(self) -> tuple[str, ...]:
        """Override in a page's options: the experiment's link keys that the page does not use."""
        return ()

    @property
    def undrawn(self) -> tuple[str, ...]:
        """The link keys that have no part in the page's picture, and so none in its caption."""
        return self.ignores

    @classmethod
    def refusal(cls, name: str, complaint: str) -> InputError:
        """A sentence that begins with a field's link key or, at its control, with its label."""
        label = cls.knobs()[name].label
        return InputError(name, f"{cls.prefix}{name} {complaint}.", f"{label} {complaint}.")

    @classmethod
    @functools.cache
    def knobs(cls) -> dict[str, Knob]:
        return {
            name: note
            for name, field in cls.model_fields.items()
            for note in field.metadata
            if isinstance(note, Knob)
        }

    def knob(self, key: str) -> Knob:
        return self.knobs()[key]

    def values(self) -> dict[str, Any]:
        """Every field that applies."""
        return {name: getattr(self, name) for name in type(self).model_fields if self.applies(name)}

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, validated again."""
        return type(self)(**self.values() | changes)

    def pairs(self) -> dict[str, str]:
        """Link keys, without the prefix, and their texts."""
        return dict(self._pairs)

    @functools.cached_property
    def _pairs(self) -> dict[str, str]:
        return {name: links.as_text(value) for name, value in self.flat_values().items()}

    def flat_values(self) -> dict[str, Any]:
        """Override where a field stands for several link keys."""
        return self.values()

    def text(self, key: str) -> str:
        """A link key's value as its control shows it."""
        return self._pairs[key] if key in self._pairs else links.as_text(getattr(self, key))

    def in_words(self, key: str) -> str:
        """A link key's value as a sentence shows it."""
        knob, text = self.knob(key), self.text(key)
        if isinstance(knob, Choice):
            value = getattr(self, key)
            return value.label if isinstance(value, Unlisted) else knob.options[value]
        if isinstance(knob, Switch):
            return "on" if text == "1" else "off"
        if isinstance(knob, Number):
            return knob.blank if knob.is_blank(text) else text
        return ", ".join(part.strip() for part in text.split(",")) or "automatic"

    @classmethod
    def from_pairs(cls, pairs: Mapping[str, str]) -> Self:
        return cls(**pairs)

    def edited(self, texts: Mapping[str, str]) -> Self:
        """A copy after a user has typed `texts` into the controls of those link keys."""
        return self.from_pairs(self.pairs() | dict(texts)) if texts else self

    def spoken_pairs(self) -> dict[str, str]:
        """Those that a link holds."""
        silent = [name for name in self.quiet if getattr(self, name) == self.knobs()[name].default]
        return {name: text for name, text in self._pairs.items() if name not in silent}

    def link(self) -> str:
        """The query string that holds these settings whole."""
        for name, value in self.__dict__.items():
            if isinstance(value, Unlisted):
                message = f"This has no link, as its {name} is a Python function; share the code."
                raise InputError(name, message)
        return self.fingerprint

    @functools.cached_property
    def fingerprint(self) -> str:
        """Tells these settings from all others. It is their link, where they have one."""
        return links.write(links.prefixed(self.spoken_pairs(), self.prefix))

    @classmethod
    def from_link(cls, link: str) -> Self:
        """Read a URL or a query string. An absent key takes its default."""
        return cls.from_pairs(links.section(links.read(link), cls.prefix))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __repr_args__(self) -> list[tuple[str, Any]]:
        return list(self.values().items())

    @classmethod
    def _explain(cls, invalid: ValidationError, values: Mapping[str, Any]) -> InputError:
        errors = invalid.errors()
        # Defaults are derived from what was given, so the given value is the one to blame.
        error = next((error for error in errors if error["loc"][0] in values), errors[0])
        name = str(error["loc"][0])
        if isinstance(cause := error.get("ctx", {}).get("error"), InputError):
            return cause
        if name not in cls.knobs():
            return InputError(
                name, f"{quoted(cls.prefix + name)} is not a setting; check its spelling."
            )
        given = values.get(name, error["input"])
        return cls.refusal(name, f"must be {cls.knobs()[name].expects}, not {quoted(given)}")


class HasFingerprint(Protocol):
    @property
    def fingerprint(self) -> str: ...


def joint_link(*parts: HasFingerprint) -> str:
    """One link that holds all of these settings. A Python function stands in it by name only."""
    pairs = (links.read(part.fingerprint) for part in parts)
    return links.write({key: text for each in pairs for key, text in each.items()})
