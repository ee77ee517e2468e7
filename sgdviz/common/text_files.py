"""Users' files as text."""

# What editors and spreadsheets write. With every encoding on offer, short files are misread.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_WINDOWS = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "gb18030"]


def decode(content: bytes) -> str:
    """Empty if the bytes are not text."""
    import chardet  # Late, as most pages read no file.

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_UNICODE + _WINDOWS
    )
    try:
        return content.decode(found["encoding"] or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        return ""
