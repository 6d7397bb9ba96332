"""An account in words. People read an interval more accurately in a sentence than from an error bar."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sociometer.models.accounts.account import FEWEST_OF_EACH, FEWEST_RATINGS, Account, account
from sociometer.models.accounts.intervals import Interval
from sociometer.models.accounts.readouts import READOUTS
from sociometer.models.accounts.wording import THEY, Statement, Units, Voice
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.fitting.workers import map_jobs
from sociometer.models.participants import Groups, Scale, people

VERY_LIKELY = "“Very likely” held 8 or 9 times in 10 for simulated people. A trial is one piece of feedback."
NOT_PINNED = "The data do not pin this down."


def ratings_summary(person: ApprovalPerson, voice: Voice = THEY) -> str:
    """What happened, before any model."""
    feedback, ratings = person.trials["feedback"], person.on_scale(person.trials["rating"])
    ratings, (low, high), units = ratings[~np.isnan(ratings)], person.scale, Units.of("level", person)
    counts = {"approval": (feedback == 1).sum(), "disapproval": (feedback == 0).sum(), "rating": len(ratings)}
    approvals, disapprovals, given = (f"{count:,} {word}{'s' * int(count != 1)}" for word, count in counts.items())
    opening = f"{voice.they.capitalize()} received {approvals} and {disapprovals}, and gave {given}"
    if not len(ratings):
        return f"{opening}."
    lowest, mean, highest = map(units.number, (ratings.min(), ratings.mean(), ratings.max()))
    spread = f"always {mean}" if np.ptp(ratings) == 0 else f"{mean} on average, from {lowest} to {highest}"
    return f"{opening} on a scale of {low:g} to {high:g}: {spread}."


def verdict(account: Account, voice: Voice = THEY) -> str:
    """How far the model's account can be trusted."""
    ratings = f"{voice.their} ratings"
    if account.doubt == "few":
        return f"There are fewer than {FEWEST_RATINGS} ratings, which is too few to say anything with a model."
    if account.doubt == "one-sided":
        return f"No numbers are given, because they need at least {FEWEST_OF_EACH} approvals and as many disapprovals."
    model = f"The {account.model.title.lower()} model"
    if account.doubt == "constant":
        return (
            f"{model} does no better than a constant: a flat line describes {ratings} just as well, so no numbers "
            "are given. The ratings may have moved little, or moved for reasons other than this feedback."
        )
    if account.doubt == "contrary":
        return (
            f"{model} cannot describe {ratings}, which tend to be lower after approval than after disapproval, so no "
            "numbers are given. If that is unexpected, check which way round the feedback and the scale are coded."
        )
    if account.doubt == "unsettled":
        return f"{model} can explain {ratings} in several different ways. The data do not pin down any of the numbers."
    share = _explained(account)
    return f"{model} follows {ratings} better than a flat line does, and accounts for {share} of the ups and downs."


def _explained(account: Account) -> str:
    rated = ~np.isnan(account.person.trials["rating"])
    ratings = account.person.trials["rating"][rated]
    expected = account.model.mean_rating(account.model.run(account.person, states=False))[rated]
    return f"{100 * (1 - np.mean((ratings - expected) ** 2) / ratings.var()):.0f} %"


def readings(account: Account, voice: Voice = THEY) -> dict[str, Statement]:
    """Each read-out as a figure and a sentence. There are none if the whole account is in doubt."""
    if account.doubt:
        return {}
    return {name: Statement(readout.title, *_say(name, account, voice)) for name, readout in READOUTS.items()}


def _say(name: str, account: Account, voice: Voice) -> tuple[str, str]:
    found, units = account.shown(name), Units.of(name, account.person)
    if found is None:
        return "", _why_not(name, account, units)
    they, rating = voice.they.capitalize(), f"{voice.their} rating"
    if name in ("drop", "lift"):
        return _reaction(name, found, units, account.person, rating)
    figure, likely = units.amount(found.middle), f"very likely {units.between(found)}"
    return figure, {
        "level": f"When approval and disapproval are equally common, {rating} rests at about {figure}, {likely}.",
        "lingering": f"Half of the effect of one piece of feedback has faded after about {figure}, {likely}.",
        "expected_approval": f"{they} expect approval from about {figure} of raters when half give it, {likely}.",
    }[name]


def _reaction(name: str, found: Interval, units: Units, person: ApprovalPerson, rating: str) -> tuple[str, str]:
    # With a single group, neither verdict is the unexpected one.
    event = f"One {'unexpected ' * (person.units > 1)}{'disapproval' if name == 'drop' else 'approval'}"
    if found.spans_zero or not round(found.middle, units.decimals):
        most = units.amount(max(map(abs, units.ends(found))))
        return "Little or none", f"{event} hardly moves {rating}: very likely by no more than {most} either way."
    rises = (found.middle > 0) == (name == "lift")
    size = found.size
    amount = units.amount(size.middle)
    sentence = (
        f"{event} {'lifts' if rises else 'lowers'} {rating} by about {amount}, very likely {units.between(size)}."
    )
    return f"{'+' if rises else '−'}{amount}", sentence


def _why_not(name: str, account: Account, units: Units) -> str:
    if name == "expected_approval" and not account.person.has("predictions"):
        return "No predictions were recorded, so the data do not pin this down."
    found = account.interval(name)
    if name == "lingering" and found and account.reacts and account.outlasts_visit and found.low >= 5:
        return f"{NOT_PINNED} Half of the effect is very likely still there after {math.floor(found.low)} trials."
    return NOT_PINNED


def account_table(account: Account) -> pd.DataFrame:
    """A row for each read-out, in the person's own units. The numbers are empty where the sentence gives none."""
    said = readings(account)
    rows = [
        {
            "participant": account.person.name,
            "model": account.model and account.model.key,
            "readout": name,
            "estimate": found.middle if found else math.nan,
            "low": found.low if found else math.nan,
            "high": found.high if found else math.nan,
            "sentence": said[name].sentence if said else verdict(account),
        }
        for name in READOUTS
        for found in [account.shown(name)]
    ]
    return pd.DataFrame(rows)


def readouts(
    trials: Any,
    model: Any = None,
    *,
    groups: Groups = None,
    scale: Scale = None,
    seed: int = 0,
    jobs: int | None = None,
    **read: Any,
) -> pd.DataFrame:
    """Each person's five read-outs on their own scale, with 90 % intervals and a sentence.

    Without a `model`, each person gets the belief or the associative model, whichever fits them better.
    """
    found = map_jobs(partial(account, model=model, seed=seed), people(trials, groups, scale, **read), jobs=jobs)
    return pd.concat(map(account_table, filter(None, found)), ignore_index=True)
