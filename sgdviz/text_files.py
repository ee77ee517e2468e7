"""Users' files as text."""

from charset_normalizer import from_bytes

# What editors and spreadsheets write. With every encoding on offer, short files are misread.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(content: bytes) -> str:
    """Empty if the bytes are not text."""
    return str(from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best() or "")
