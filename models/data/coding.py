"""Turn the codes for approval and disapproval into 1 and 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
        used = frozenset(self.codes.compact().values) - {""}
        yes, no = _codes(approval, self.role), _codes(disapproval, self.role)
        if feedback is not None and not (
            _codes(approval, self.role, own=True) or _codes(disapproval, self.role, own=True)
        ):
            if used <= feedback.used and (_codes(approval, "feedback") or _codes(disapproval, "feedback")):
                return Coding(feedback.approval, feedback.disapproval, used)
            if not yes & used:  # what was said is about the feedback, which is coded another way
                yes = no = frozenset()
        if not yes and not no:
            return self._usual(used)
        yes = yes or (YES & used) - no
        rest = used - yes - no
        if not yes & used and len(rest) > 1:
            raise self._ask("approval", rest, self._first(rest, f"is among {listed(sorted(used))}"))
        if not no and len(rest) > 1:
            stray = rest - NO or rest
            raise self._ask("disapproval", rest, self._first(stray, f"is among {listed(sorted(used))}"))
        return Coding(yes or rest, (no or rest) - yes, used)

    def _usual(self, used: frozenset[str]) -> Coding:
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
