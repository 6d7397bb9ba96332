"""Turn the codes for approval and disapproval into 1 and 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sociometer.models.data.cells import Texts, as_code
from sociometer.models.data.questions import Ambiguous, listed, quoted

_WORDS = {
    "1": "0",
    "true": "false",
    "yes": "no",
    "y": "n",
    "approve": "disapprove",
    "approved": "disapproved",
    "approval": "disapproval",
    "like": "dislike",
    "liked": "disliked",
    "accept": "reject",
    "accepted": "rejected",
}
YES = frozenset(_WORDS)
NO = frozenset({*_WORDS.values(), "-1"})
ROLES = ("feedback", "prediction")

Codes = str | float | Sequence[str | float] | None
"""One code or several. 'prediction=left' is for that column only."""


@dataclass(frozen=True)
class Coding:
    """Any other code means none."""

    approval: frozenset[str]
    disapproval: frozenset[str]
    used: frozenset[str]

    def decode(self, codes: Texts) -> np.ndarray:
        values = dict.fromkeys(self.disapproval, 0.0) | dict.fromkeys(self.approval, 1.0)
        return codes.spread(lambda code: values.get(code, np.nan), float)

    def __str__(self) -> str:
        none = self.used - self.approval - self.disapproval
        meanings = {"approval": self.approval & self.used, "disapproval": self.disapproval & self.used, "none": none}
        return "; ".join(f"{', '.join(sorted(codes))} = {meaning}" for meaning, codes in meanings.items() if codes)


@dataclass(frozen=True)
class CodedColumn:
    """Feedback or predictions, over every file at once: one person may happen to show only one of the codes."""

    role: str
    codes: Texts
    files: np.ndarray
    """Which file each row is from."""
    where: Callable[[int], str]
    """From a row to its file, row and column."""

    def coding(self, approval: Codes, disapproval: Codes, feedback: Coding | None = None) -> Coding:
        """What the codes mean, given what the user has said, and for predictions what the feedback's mean."""
        yes, no = _codes(approval, self.role), _codes(disapproval, self.role)
        own = _codes(approval, self.role, own=True) or _codes(disapproval, self.role, own=True)
        if feedback is not None and not own:
            if self.used <= feedback.used and (_codes(approval, "feedback") or _codes(disapproval, "feedback")):
                return self._like(feedback)
            if not yes & self.used:  # what was said is about the feedback, which is coded another way
                return self._usual()
        return self._said(yes, no) if yes or no else self._usual()

    @cached_property
    def used(self) -> frozenset[str]:
        return frozenset(self.codes.compact().values) - {""}

    def _like(self, feedback: Coding) -> Coding:
        unclear = (self.used & NO) - feedback.approval - feedback.disapproval
        if unclear and not self.used & feedback.disapproval:
            problem = self._first(unclear, "means none in the feedback, but could be disapproval here")
            raise self._ask("disapproval", unclear | feedback.disapproval, problem)
        return Coding(feedback.approval, feedback.disapproval, self.used)

    def _said(self, yes: frozenset[str], no: frozenset[str]) -> Coding:
        """One code that is left over is the other answer. Among several, the user has to say."""
        yes = yes or (YES & self.used) - no
        rest = self.used - yes - no
        among = f"is among {listed(sorted(self.used))}"
        if not yes & self.used and len(rest) > 1:
            raise self._ask("approval", rest, self._first(rest, among))
        mistyped = not no & self.used and no - NO and rest - NO
        if mistyped or (not no and len(rest) > 1):
            raise self._ask("disapproval", rest, self._first(rest - NO or rest, among))
        return Coding(yes or rest, (no or rest) - yes, self.used)

    def _usual(self) -> Coding:
        used = self.used
        if stray := used - YES - NO:
            raise self._ask("approval", used, self._first(stray, f"is not a usual code (found {listed(sorted(used))})"))
        if not {"0", "-1"} <= used:
            return Coding(YES, NO, used)
        zero, minus = (self.codes.spread(code.__eq__) for code in ("0", "-1"))
        signed = np.isin(self.files, np.unique(self.files[minus]))
        if not (zero & signed).any():  # some files use 1/0 and others 1/-1
            return Coding(YES, NO, used)
        if (zero & ~signed).any():
            place = self.where(int((zero & ~signed).argmax()))
            problem = f"{place}: 0 could be disapproval or none, as only the other files use -1."
        elif 4 * minus.sum() < zero.sum():  # more like a stray code in 1/0 than like disapproval
            problem = self._first({"-1"}, "is rare beside 0, so either could be disapproval")
        else:
            return Coding(YES, NO - {"0"}, used)
        raise self._ask("disapproval", {"0", "-1"}, problem)

    def _first(self, codes: set[str] | frozenset[str], remark: str) -> str:
        row = int(self.codes.spread(codes.__contains__).argmax())
        return f"{self.where(row)}: {quoted(self.codes[row])} {remark}."

    def _ask(self, meaning: str, codes: set[str] | frozenset[str], problem: str) -> Ambiguous:
        prefix = "" if self.role == "feedback" else f"{self.role}="
        rest = " Any other code will mean none." if meaning == "disapproval" else ""
        return Ambiguous(
            problem,
            f"In the {self.role} column, which code means {meaning}?{rest}",
            f"Correct it, or say which code means {meaning} with --{meaning} {prefix}CODE.{rest}",
            {code: {meaning: [f"{self.role}={code}"]} for code in sorted(codes)[:50]},
        )


def _codes(said: Codes, role: str, *, own: bool = False) -> frozenset[str]:
    """The codes given for one column, or if there are none (and not `own`) those given for both."""
    items = [] if said is None else [said] if isinstance(said, str | int | float) else said
    codes: dict[str, set[str]] = {"": set(), "feedback": set(), "prediction": set()}
    for item in map(str, items):
        column, equals, code = item.partition("=")
        column, code = (column, code) if equals and column in ROLES else ("", item)
        codes[column].add(as_code(code.strip()))
    return frozenset(codes[role] if own else codes[role] or codes[""]) - {""}
