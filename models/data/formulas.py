"""Keep a spreadsheet from running a user's text as a formula when it opens one of our CSV files."""

import re

# Apostrophes already there count too, so that taking one off again always gives back the original.
_RISKY = re.compile(r"'*(?:[\t\r]|\s*(?!-\d+(?:\.\d+)?\Z)[=+\-@])")


def defuse(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
