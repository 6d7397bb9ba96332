"""The most that the reader takes. Each is checked before the work that it guards."""

from sociometer.models.errors import InputError

UPLOAD_BYTES = 50_000_000
FILE_BYTES = 1_000_000_000
UNPACKED_BYTES = 250_000_000
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 100_000_000
SHEET_CELLS = 10_000_000
TRIALS = 10_000
GROUPS = 50
TRAITS = 2_000

HEAD_ROWS = 30
"""The header is looked for in this many rows at the top of a table."""


def check(count: int, limit: int, subject: str, unit: str, advice: str = "Split it into smaller files") -> None:
    """Refuse `subject` if it has more than `limit` of something."""
    if count > limit:
        raise InputError(f"{subject} has more than {limit:,} {unit}, which is the limit. {advice}.")


def check_size(size: int, limit: int, subject: str, verb: str = "is") -> None:
    """Refuse `subject` if it takes more than `limit` bytes."""
    if size > limit:
        raise InputError(
            f"{subject} {verb} more than {limit // 1_000_000:,} MB, which is the limit. "
            "Remove the sheets and columns that are not needed, or split it into smaller files."
        )
