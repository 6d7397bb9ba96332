"""The feedback that a lesson gives its model, from the lines in which a teacher writes it."""

import re
from collections.abc import Sequence

import numpy as np

from sociometer.explorer.live.approval_run import phase_marks
from sociometer.explorer.live.trait_setup import simulated_task
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.approval.scenarios import get_scenario
from sociometer.models.data import limits
from sociometer.models.errors import InputError
from sociometer.models.seeds import generator
from sociometer.models.traits.network import Network
from sociometer.models.traits.person import TraitPerson

MAX_TRIALS = 1_000
ANY_TRAIT = "any"
SIGNS = {"+": 1.0, "-": 0.0, "−": 0.0, ".": np.nan}
MARKS = {str(mark): float(mark) for mark in range(1, 8)}

Phases = list[tuple[int, str]]


def _check_length(trials: int) -> None:
    limits.check(trials, MAX_TRIALS, "The feedback", "trials", "Shorten it")


def _lines(lines: Sequence[str], codes: dict[str, float], example: str) -> list[tuple[str, list[float]]]:
    """The name and the feedback in each line, which reads `[COUNT x] [NAME] CODES`."""
    parsed, total = [], 0
    for line in lines:
        repeat = re.match(r"\s*(\d{1,18})\s*[x×]\s", line)
        words, count = line[repeat.end() if repeat else 0 :].split(), int(repeat[1]) if repeat else 1
        named = max((place + 1 for place, word in enumerate(words) if not set(word) <= codes.keys()), default=0)
        given = [codes[code] for code in "".join(words[named:])]
        if not given or not count:
            raise InputError(f"The feedback “{line[:60]}” cannot be read. Write it like {example}.")
        total += count * len(given)
        _check_length(total)
        parsed.append((" ".join(words[:named]), given * count))
    return parsed


def approval_feedback(spec: str | Sequence[str], seed: int) -> tuple[ApprovalPerson, Phases]:
    """A scenario's shuffled feedback, or exactly that of lines such as "10 x Friends ++-", with its phases."""
    if isinstance(spec, str):
        if spec and spec[-1] in SIGNS:
            raise InputError(f'Put signs in square brackets, as in feedback = ["{spec[:60]}"].')
        _check_length(get_scenario(spec).length)
        person = get_scenario(spec).deal(generator(seed))
        return person, phase_marks(spec, person)
    lines = [(name or "Raters", given) for name, given in _lines(spec, SIGNS, "“++-.” or “10 x Friends ++-”")]
    groups = tuple(dict.fromkeys(name for name, _ in lines))
    limits.check(len(groups), limits.GROUPS, "The feedback", "groups", "Name fewer")
    lengths = [len(given) for _, given in lines]
    group = np.repeat([groups.index(name) for name, _ in lines], lengths)
    feedback = np.concatenate([given for _, given in lines])
    person = ApprovalPerson.of(group, feedback, rating=np.full(len(feedback), 0.5), groups=groups)
    if len(lines) == 1 or min(lengths) < 20 or np.isnan(feedback).any():  # an approval rate would say little
        return person, []
    starts = np.cumsum([1, *lengths[:-1]]).tolist()
    return person, [(start, f"{100 * np.mean(given):.0f} %") for start, (_, given) in zip(starts, lines, strict=True)]


def trait_feedback(spec: str | Sequence[str], seed: int, network: Network) -> TraitPerson:
    """The published task's feedback, or that of lines such as "Witty 7" and "20 x any 1 7"."""
    if spec == "published":
        return simulated_task(network, seed)
    if isinstance(spec, str):
        raise InputError('For a trait model, feedback is "published" or a list such as ["Witty 7", "Kind 2"].')
    rng, traits, marks = generator(seed), [], []
    for name, given in _lines(spec, MARKS, "“Witty 7” or “20 x any 1 7”, with marks from 1 to 7"):
        if name.casefold() in ("", ANY_TRAIT):
            traits += rng.integers(len(network.traits), size=len(given)).tolist()
        else:
            traits += network.index([name]).tolist() * len(given)
        marks += given
    return TraitPerson.of(network, traits, marks)
