"""The refusal that a user can settle by choosing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sociometer.models.errors import InputError


class Ambiguous(InputError):
    """The file can be read in more than one way.

    A command prints the message, which ends with the flag to pass. A page shows `problem` and `question` with a menu
    of `choices`, each a label and the reader's options that it stands for. `open_option` names an option whose
    right value may not be among them.
    """

    def __init__(
        self,
        problem: str,
        question: str,
        hint: str,
        choices: Mapping[str, Mapping[str, Any]],
        open_option: str | None = None,
    ) -> None:
        super().__init__(problem, question, hint, choices, open_option)
        self.problem = problem
        self.question = question
        self.hint = hint
        self.choices = choices
        self.open_option = open_option

    def __str__(self) -> str:
        return f"{self.problem} {self.hint}"

    def answer(self, label: str, options: Mapping[str, Any]) -> dict[str, Any]:
        """The reader's `options` with one choice added. Earlier answers about other columns stay."""
        merged = dict(options)
        for option, value in self.choices[label].items():
            if isinstance(value, dict):
                value = {**(merged.get(option) or {}), **value}
            elif isinstance(value, list):
                earlier = merged.get(option) or []
                value = [*([earlier] if isinstance(earlier, str) else earlier), *value]
            merged[option] = value
        return merged


def quoted(text: object) -> str:
    """A user's text for a message: on one line, and cut short if it is long."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text)[:61])
    return f"'{line if len(line) <= 60 else line[:59] + '…'}'"


def listed(texts: Iterable[object], most: int = 30, write: Callable[[object], str] = quoted) -> str:
    """The first few of a user's texts, for a message."""
    items = list(texts)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(write, items[:most])) + rest
