"""Reading and writing tables, and the open data sets."""

from sociometer.models.data.datasets import fetch, is_fetched
from sociometer.models.data.datasets import list_datasets as list
from sociometer.models.data.fits import read_fits
from sociometer.models.data.plain import read_people, read_table
from sociometer.models.data.questions import Ambiguous
from sociometer.models.data.sources import Source
from sociometer.models.data.trials import read_trials, understand_trials
from sociometer.models.data.writing import check_output, table_bytes, table_text, write_bytes, write_table

__all__ = [
    "Ambiguous",
    "Source",
    "check_output",
    "fetch",
    "is_fetched",
    "list",
    "read_fits",
    "read_people",
    "read_table",
    "read_trials",
    "table_bytes",
    "table_text",
    "understand_trials",
    "write_bytes",
    "write_table",
]
