"""What the sentences about a person are made of."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from sociometer.models.accounts.intervals import Interval
from sociometer.models.accounts.readouts import READOUTS
from sociometer.models.approval.person import ApprovalPerson


class Voice(NamedTuple):
    """Whom the sentences are about."""

    they: str = "they"
    their: str = "their"


THEY, YOU = Voice(), Voice("you", "your")


class Statement(NamedTuple):
    """One read-out for the eye. `figure` is empty where no number can be given."""

    title: str
    figure: str
    sentence: str


@dataclass(frozen=True)
class Units:
    """Writes one read-out's numbers, to no more digits than they deserve."""

    decimals: int
    factor: float = 1.0
    suffix: str = ""

    @classmethod
    def of(cls, name: str, person: ApprovalPerson) -> "Units":
        low, high = person.scale
        own = cls(max(0, math.ceil(2 - math.log10(2 * (high - low)))))
        return {"trials": cls(1, suffix=" trials"), "share": cls(0, 100, " %")}.get(READOUTS[name].unit, own)

    def number(self, value: float) -> str:
        return f"{value * self.factor:z.{self.decimals}f}".replace("-", "−")

    def amount(self, value: float) -> str:
        return self.number(value) + self.suffix

    def ends(self, interval: Interval) -> tuple[float, float]:
        """Rounded outwards, so that the words never claim more than the interval does."""
        steps = self.factor * 10**self.decimals
        return math.floor(interval.low * steps) / steps, math.ceil(interval.high * steps) / steps

    def between(self, interval: Interval) -> str:
        low, high = self.ends(interval)
        return f"between {self.number(low)} and {self.amount(high)}"
