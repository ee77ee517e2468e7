"""A picture's settings in words, so that a printed figure says how it was made."""

from collections.abc import Iterable, Mapping

from sgdviz.drawing.display import Show
from sgdviz.settings.base import Settings
from sgdviz.settings.knobs import Choice, Number
from sgdviz.simulation.experiment import Experiment

#: These are stated even at their defaults, as a reader could not repeat the runs without them.
_ALWAYS = ("cost", "model", "data", "start", "optimizer", "rate", "steps", "runs", "seed")
#: Of the display keys, those that choose which runs are drawn.
_OF_THE_DISPLAY = ("focus", "follow")


def _phrase(settings: Settings, name: str) -> str:
    text = settings.in_words(name)
    if isinstance(settings, Experiment) and name == "cost":
        text = settings.entry.formula
    return f"{settings.knob(name).label}: {text}"


def _is_telling(settings: Settings, name: str) -> bool:
    pairs = settings.pairs()
    if isinstance(settings, Show):
        return name in _OF_THE_DISPLAY
    if name in ("beta", "alpha", "noise"):
        return pairs.get("beta") != "0"
    if name in _ALWAYS or name not in settings.knobs():
        return True
    knob, value = settings.knob(name), getattr(settings, name)
    if value != knob.default:
        return True
    # A default of 0.9 is a number that the reader needs; one of 0 or "constant" means "not used".
    if isinstance(knob, Number):
        return knob.default > 0 and name in settings.spoken_pairs()
    return isinstance(knob, Choice) and settings.prefix == "page."


def _phrases(settings: Settings, names: Iterable[str]) -> str:
    ordered = sorted(names, key=lambda name: name not in ("cost", "model", "data"))
    return "; ".join(_phrase(settings, name) for name in ordered)


def caption_of(sections: Mapping[str, Settings]) -> str:
    """`sections` are by link prefix. Of variants, what they share is said once."""
    subject = sections.get("")
    variants = [each for each in sections.values() if type(each) is type(subject)]
    others = [each for each in sections.values() if type(each) is not type(subject)]
    unused = {key for each in others for key in each.undrawn}

    def telling(settings: Settings) -> list[str]:
        used = (k for k in settings.pairs() if settings.prefix + k not in unused)
        return [k for k in used if _is_telling(settings, k)]

    sentences = []
    if subject is not None:
        pairs = [each.pairs() for each in variants]
        varied = {k for own in pairs for k in own if any(p.get(k) != own[k] for p in pairs)}
        sentences.append(_phrases(subject, (k for k in telling(subject) if k not in varied)))
        for count, (variant, own) in enumerate(zip(variants, pairs, strict=True), 1):
            if differences := _phrases(variant, (k for k in own if k in varied)):
                sentences.append(f"Variant {count} – {differences}")
    sentences += [_phrases(each, telling(each)) for each in others]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)
