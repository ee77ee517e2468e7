"""Text for a terminal or a file whose encoding lacks some of our signs."""

import codecs
import unicodedata

#: The error handler for output in an encoding that lacks a character, as Windows' often does.
SPELL_OUT = "sgdviz-spell-out"
_PLAIN = {**dict.fromkeys("−–—", "-"), **dict.fromkeys("★×·", "*"), **dict.fromkeys("“”", '"')}
_PLAIN |= {"→": "->", "≤": "<=", "≥": ">=", "±": "+/-", "…": "...", "’": "'"}


def _in_ascii(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK SMALL LETTER"):
        return name.split()[-1].lower()
    return _PLAIN.get(character) or character.encode("ascii", "backslashreplace").decode()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


codecs.register_error(SPELL_OUT, _spell_out)
