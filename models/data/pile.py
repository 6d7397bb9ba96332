"""Several files' trials as one, which still knows the file and row that each came from."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sociometer.models.data import columns, limits
from sociometer.models.data.cells import Texts
from sociometer.models.data.questions import Ambiguous, quoted
from sociometer.models.data.trial_file import TrialFile
from sociometer.models.errors import InputError

SAME_NAME = {
    "separate": "Different people or visits: add the file's name",
    "join": "One session: join the files in order",
}


@dataclass(frozen=True)
class Pile:
    files: Sequence[TrialFile]

    @cached_property
    def origin(self) -> np.ndarray:
        """Which file each row is from."""
        return np.repeat(np.arange(len(self.files)), [len(file.table) for file in self.files])

    def has(self, role: str) -> bool:
        return any(role in file.headers for file in self.files)

    def texts(self, read: Callable[[TrialFile], Texts]) -> Texts:
        return Texts.join([read(file) for file in self.files])

    def numbers(self, role: str) -> np.ndarray:
        return np.concatenate([file.numbers(role) for file in self.files])

    def where(self, row: int, role: str) -> str:
        file, position = self._locate(row)
        return file.where(position, role)

    def _locate(self, row: int) -> tuple[TrialFile, int]:
        return self.files[self.origin[row]], row - int(np.searchsorted(self.origin, self.origin[row]))

    def arrange(self, same_name: str | None) -> tuple[Texts, np.ndarray, np.ndarray]:
        """Each row's participant and trial number, and the order that sorts the rows by them."""
        if same_name not in (None, *SAME_NAME):
            raise InputError(f"--same-name is {' or '.join(SAME_NAME)}, not {quoted(same_name)}.")
        parts = [file.names().compact() for file in self.files]
        if same_name == "separate":
            parts = self._separated(parts)
        names = Texts.join(parts)
        trials = np.concatenate([_numbered(file, part) for file, part in zip(self.files, parts, strict=True)])
        order = _sorting(names.codes, self.origin, trials)
        self._refuse_repeats(names, trials, order, within_file=True)
        if same_name == "join":
            trials[order] = _positions(names.codes[order])
        elif len(self.files) > 1:
            order = _sorting(names.codes, trials)
            self._refuse_repeats(names, trials, order, within_file=False)
        counts = np.bincount(names.codes)
        longest = int((names.codes == counts.argmax()).argmax())
        subject = f"{self._locate(longest)[0].table.name}: participant {quoted(names[longest])}"
        limits.check(
            counts.max(), limits.TRIALS, subject, "trials", "Check the participant column, or split the session"
        )
        # Those who count from 0 get the result of those who count from 1.
        from_zero = trials[order][np.cumsum(counts) - counts] == 0
        return names, trials + from_zero[names.codes], order

    def _separated(self, parts: list[Texts]) -> list[Texts]:
        uses = Counter(name for part in parts for name in part.values)
        stems = [file.table.stem for file in self.files]
        tags = stems if len(set(stems)) == len(stems) else [f"file {number + 1}" for number in range(len(stems))]
        return [
            Texts(part.codes, [f"{name} ({tag})" if uses[name] > 1 else name for name in part.values])
            for part, tag in zip(parts, tags, strict=True)
        ]

    def _refuse_repeats(self, names: Texts, trials: np.ndarray, order: np.ndarray, *, within_file: bool) -> None:
        same = (np.diff(names.codes[order]) == 0) & (np.diff(trials[order]) == 0)
        if within_file:
            same &= np.diff(self.origin[order]) == 0
        if not same.any():
            return
        first, again = order[same.argmax() :][:2]
        (earlier, position), (file, _) = self._locate(first), self._locate(again)
        if not within_file:
            raise ask_whose(
                f"{earlier.table.name} and {file.table.name} both have trial {trials[again]} of participant "
                f"{quoted(names[again])}. If one is a copy, leave it out."
            )
        problem = (
            f"{self.where(again, 'trial')}: trial {trials[again]} is repeated from row {earlier.table.rows[position]}"
        )
        if not any(file.texts("participant").values):
            problem += ", and no column is known to name the participant."
            if file.table.columns.keys() - file.headers.values():
                raise columns.ask_for(file.table, "participant", problem, taken=file.headers.values())
            raise InputError(f"{problem} Add a participant column, or remove the repeat.")
        raise InputError(
            f"{problem} for participant {quoted(names[again])}. Remove or renumber one. "
            "If the count restarts in each block, take the rows in order with --column trial="
        )


def ask_whose(problem: str) -> Ambiguous:
    return Ambiguous(
        problem,
        "Whose trials are they?",
        "Pass --same-name separate for different people or visits, or --same-name join for one session.",
        {label: {"same_name": choice} for choice, label in SAME_NAME.items()},
    )


def _numbered(file: TrialFile, names: Texts) -> np.ndarray:
    numbers = file.trial_numbers()
    if np.isnan(numbers[0]):
        order = np.argsort(names.codes, kind="stable")
        numbers = _positions(names.codes[order])[np.argsort(order)]
    return numbers.astype(np.int64)


def _sorting(*keys: np.ndarray) -> np.ndarray:
    """The order that sorts by these whole numbers. NumPy sorts in linear time those that fit in 16 bits."""
    return np.lexsort([key.astype(np.int16) if np.abs(key).max() < 2**15 else key for key in reversed(keys)])


def _positions(people: np.ndarray) -> np.ndarray:
    """1, 2, 3… within each person, of rows that are sorted by person."""
    return np.arange(len(people)) - np.searchsorted(people, people) + 1
