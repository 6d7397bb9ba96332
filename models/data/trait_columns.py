"""The columns of trait trials, checked against the task's scale and the network's words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sociometer.models.data import limits
from sociometer.models.data.cells import Texts
from sociometer.models.data.pile import Pile
from sociometer.models.data.trial_file import TrialFile
from sociometer.models.errors import InputError
from sociometer.models.traits.task import SCALE

if TYPE_CHECKING:
    from sociometer.models.traits.network import Network

DEFAULT_NETWORK = "default"


def numbers(pile: Pile, scale: Sequence[float] | None) -> dict[str, np.ndarray]:
    low, high = SCALE
    if scale is not None and tuple(scale) not in ((low, high), (0, 1)):
        raise InputError(
            f"Trait ratings and feedback always run from {low} to {high}. Convert them, and give no scale."
        )
    values = {role: pile.numbers(role) for role in filter(pile.has, ("rating", "feedback", "rerating"))}
    for role, column in values.items():
        if (outside := (column < low) | (column > high)).any():
            row = int(outside.argmax())
            raise InputError(
                f"{pile.where(row, role)}: {column[row]:g} is outside the trait task's scale of {low} to {high}. "
                "Correct it, or empty the cell if it marks a missed answer."
            )
    return values | {role: pile.numbers(role) for role in filter(pile.has, ("rating_onset", "feedback_onset"))}


def runs(pile: Pile) -> Any:
    """Whole numbers where the runs are numbered, and otherwise their names."""
    labels = pile.texts(lambda file: file.texts("run")).compact()
    if all(label.isascii() and label.isdigit() and len(label) < 10 for label in labels.values):
        return labels.spread(int, np.int64)
    return labels.array()


def words(pile: Pile, spec: Any) -> Texts:
    """Each row's trait, spelled as the network does if there is one."""
    network = _network(spec) if spec is not None or pile.has("trait_number") else None
    found = pile.texts(lambda file: _words(file, network)).compact()
    spellings: dict[str, str] = {}
    found = found.map(lambda word: spellings.setdefault(word.casefold(), word))
    subject = pile.files[0].table.name
    limits.check(len(found.values), limits.TRAITS, subject, "traits", "Check that the trait column is the right one")
    if network is None:
        return found

    def spelled(word: str) -> str:
        try:
            return network.traits[network.index([word])[0]]
        except InputError as error:
            raise InputError(f"{pile.where(int(found.spread(word.__eq__).argmax()), 'trait')}: {error}") from None

    return found.map(spelled)


def _words(file: TrialFile, network: "Network | None") -> Texts:
    if "trait" in file.headers or network is None:
        header = file.headers["trait"]
        file.table.refuse(~file.table.filled(header), header, "names no trait. Fill it in, or remove the row.")
        return file.texts("trait")
    positions = file.numbers("trait_number", whole=True)
    known = (positions >= 1) & (positions <= len(network.traits))
    reason = f"is not a trait's number. They run from 1 to {len(network.traits)} in this network."
    file.table.refuse(~known, file.headers["trait_number"], reason)
    return Texts(positions.astype(np.intp) - 1, network.traits)


def _network(spec: Any) -> "Network":
    from sociometer.models.traits.network_choice import get_network

    return get_network(None if isinstance(spec, str) and spec == DEFAULT_NETWORK else spec, for_user_data=True)
