"""The largest table that the course accepts."""

from helpers._core.language import refusal

MOST_BYTES = 1_000_000_000
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2_000
MOST_LINE_BYTES = 10_000_000
MOST_EMPTY_CELLS = 10_000_000  # in a sheet that is nearly empty


def refuse_beyond(*, n_bytes: int = 0, n_rows: int = 0, n_columns: int = 0) -> None:
    """Raise if a size is past its limit. The part that was measured so far is enough."""
    if n_bytes > MOST_BYTES:
        raise refusal(
            "Unpacked, the table takes at least {n:,} bytes. The limit is {most:,}. Use a part of "
            "it.",
            n=n_bytes,
            most=MOST_BYTES,
        )
    if n_rows > MOST_ROWS:
        raise refusal(
            "The table has at least {n:,} rows. The limit is {most:,}. Use a part of it.",
            n=n_rows,
            most=MOST_ROWS,
        )
    if n_columns > MOST_COLUMNS:
        raise refusal(
            "The table has at least {n:,} columns. The limit is {most:,}. Use a part of it.",
            n=n_columns,
            most=MOST_COLUMNS,
        )
