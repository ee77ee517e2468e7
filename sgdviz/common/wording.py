"""Numbers and names as people read them."""

import math
from collections.abc import Iterable


def percent(share: float, tenths: bool = False) -> str:
    """Never rounds some runs down to none, or most runs up to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    digits = 1 if tenths or 0 < share < 0.0095 or 0.99 < share < 1 else 0
    return f"{share + 1e-7:.{digits}%}"  # Halves go up, as on the player's bars.


def interval(low: float, high: float) -> str:
    """Two shares, with as many decimals as it takes for the low end not to pass for the high one.

    >>> interval(0.2871, 0.3274), interval(0.0000088, 0.00028)
    ('28.7–32.7%', '0.001–0.028%')
    """
    nearness = min(high, 1 - low, high - low)
    digits = 1 if nearness >= 0.001 or nearness <= 0 else -1 - math.floor(math.log10(nearness))
    return f"{100 * low:.{digits}f}–{100 * high:.{digits}f}%"


def number(value: float, digits: int = 3, otherwise: str = "undefined") -> str:
    """`otherwise` says why there is no number, such as "diverged"."""
    if not math.isfinite(value):
        return otherwise
    rounded = float(f"{value:.{digits}g}") + 0.0
    text = f"{rounded:,.0f}" if 10**digits <= abs(rounded) < 1e9 else f"{rounded:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def point(coordinates: Iterable[float], width: float = math.inf) -> str:
    """With as many digits as it takes to tell places apart in a view of that width."""
    parts = [
        number(at, 3 + math.ceil(math.log10(max(abs(at) / width, 1))))
        if math.isfinite(at)
        else number(at)
        for at in coordinates
    ]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def count_of(count: int, noun: str, plural: str = "") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {plural or noun + 's'}"


def listed(names: Iterable[str], most: int | None = None) -> str:
    """
    >>> listed("abc"), listed("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    *first, last = names
    if most and len(first) >= most:
        first, last = first[: most - 1], f"{len(first) - most + 2:,} more"
    return f"{', '.join(first)} and {last}" if first else last


def joined(*sentences: str) -> str:
    """One after another, less any that are empty."""
    return " ".join(filter(None, sentences))


def letter(index: int) -> str:
    """A minimum's label: A for the lowest, on to Z, then AA, AB and so on."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
