"""The link format: a query string of `key=value` pairs, led by the format's version."""

import functools
import re
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, quote

from sgdviz.common.errors import InputError, quoted

VERSION = "1"
# Keys that belong to a page and not to the experiment: its display, its own options, the other
# variants of a comparison, and Streamlit's embedding switches.
_PAGE_KEY = re.compile(r"(show|page|vs[2-6])\..+|embed|embed_options")
# Everything up to the "?" of a URL, or a whole URL that has no query.
_ADDRESS = re.compile(r"^[^=&?]*\?|^https?://[^=&?]*$")


def read(link: str) -> dict[str, str]:
    """The pairs of a URL or a bare query string."""
    query = _ADDRESS.sub("", link.strip().partition("#")[0])
    return checked(parse_qsl(query, keep_blank_values=True))


def checked(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The pairs without the version, refusing a repeated key and a version from the future."""
    values: dict[str, str] = {}
    for key, value in pairs:
        if values.setdefault(key, value) != value:
            raise InputError(key, f"The link gives {quoted(key)} two values; keep one of them.")
    version = values.pop("v", VERSION)
    if version != VERSION:
        raise InputError(
            "v",
            f"The link has v={quoted(version)}, but this release reads v={VERSION}; "
            "update sgdviz or ask for the link again.",
        )
    return values


@functools.lru_cache(maxsize=512)
def _escaped(text: str) -> str:
    """Kept, as a page writes a score of links, all much alike."""
    return quote(text, safe=",")


def write(values: Mapping[str, str]) -> str:
    pairs = {"v": VERSION, **values}.items()
    return "&".join(f"{_escaped(key)}={_escaped(text)}" for key, text in pairs)


def section(values: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The pairs under a prefix, without it. The empty prefix is the experiment's own."""
    if not prefix:
        return {key: text for key, text in values.items() if not _PAGE_KEY.fullmatch(key)}
    return {
        key.removeprefix(prefix): text for key, text in values.items() if key.startswith(prefix)
    }


def prefixed(values: Mapping[str, str], prefix: str) -> dict[str, str]:
    return {prefix + key: text for key, text in values.items()}


def as_text(value: object) -> str:
    """A value as a link spells it. Numbers keep every digit, and never hold a "+"."""
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0").replace("e+", "e")
    if isinstance(value, tuple):
        return ",".join(as_text(part) for part in value)
    return str(value)
