"""How large a table may be. Together these keep the reading of any file under 600 MB."""

from sgdviz.common.errors import InputError

MAX_BYTES = 50 * 2**20
MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2_000_000, 1000, 10_000_000
#: As UTF-8, and with a workbook's shared texts written out in every cell.
_MOST_TEXT = 75 * 2**20
#: In characters.
LONGEST_ROW = 1_000_000


def over_the_limit(limit: str) -> InputError:
    return InputError("file", f"The table is over the limit of {limit}; use fewer rows or columns.")


def check_size(rows: int = 0, columns: int = 0, cells: int = 0, text: int = 0) -> None:
    if rows > MOST_ROWS:
        raise over_the_limit(f"{MOST_ROWS:,} rows")
    if columns > MOST_COLUMNS:
        raise over_the_limit(f"{MOST_COLUMNS:,} columns")
    if cells > MOST_CELLS:
        raise over_the_limit(f"{MOST_CELLS:,} cells")
    if text > _MOST_TEXT:
        raise over_the_limit("75 MB of unpacked text")


def too_long(row: int) -> InputError:
    return InputError("file", f"Row {row} has over {LONGEST_ROW:,} characters; shorten it.")
