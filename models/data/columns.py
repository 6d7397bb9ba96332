"""Work out which of a file's columns is which."""

from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches

from sociometer.models.data.questions import Ambiguous, listed, quoted
from sociometer.models.data.table import Table, key
from sociometer.models.errors import InputError

APPROVAL = ("participant", "trial", "group", "prediction", "feedback", "rating")
TRAITS = ("participant", "trial", "trait", "rating", "feedback", "rerating", "run", "rating_onset", "feedback_onset")
NO_COLUMN = "None of them"

# Other names for a column, as `key` spells them. Those after a bar are tried only when none before it is there.
ALIASES = {
    "participant": "participantid subject subjectid subjid subid subj sub ptn pid ppt pptid participantnumber "
    "participantno participantcode subjectnumber subjectnr subjectno | participants subjects person personid patient "
    "patientid client clientid student studentid prolificpid workerid id",
    "trial": "trialtotalt1 | trialnumber trialnum trialno trialnr trialn trials | trialid",
    "group": "gp ratergroup groups",
    "prediction": "pred predictions predicted",
    "feedback": "obs fb | outcome",
    "rating": "se selfrespt1 ratings selfrating selfesteemrating | selfesteem",
    "trait": "traits traitword",
    "rerating": "selfrespt2 reratings",
    "run": "runnumber",
    "rating_onset": "",
    "feedback_onset": "",
    # Only in the two papers' own files.
    "no_feedback": "nofb",
    "trait_number": "idx",
}
# These mean the column too often to pass over, and something else too often to take.
DOUBTFUL = {"participant": ("name", "code", "vp", "user", "userid")}


def known_headers(roles: Collection[str], chosen: Mapping[str, str | None] | None = None) -> set[str]:
    """Every header, as `key` spells it, that could mean one of the roles."""
    usual = {name for role in roles for name in (key(role), *ALIASES.get(role, "").replace("|", "").split())}
    return usual | {key(name) for name in (chosen or {}).values() if name}


def check_roles(chosen: Mapping[str, str | None], roles: Collection[str]) -> None:
    for role in chosen:
        if role not in roles:
            raise InputError(f"There is no column to set called {quoted(role)}. Choose from {', '.join(roles)}.")


def for_each(tables: Sequence[Table], chosen: Mapping[str, str | None]) -> list[dict[str, str | None]]:
    """What was chosen, for each of several files. A file without a name that others have may use the usual one."""
    keys = [set(map(key, table.columns)) if chosen else set() for table in tables]
    somewhere = set().union(*keys)
    return [
        {role: name for role, name in chosen.items() if not name or key(name) in own or key(name) not in somewhere}
        for own in keys
    ]


def match(table: Table, roles: Collection[str], chosen: Mapping[str, str | None]) -> dict[str, str]:
    """The header for each role that the table has. In `chosen`, an empty name means that no column has that role."""
    keys = {header: key(header) for header in table.columns}
    found = {}
    for role, name in chosen.items():
        if name and role in roles:
            same = [name] if name in keys else [header for header in keys if keys[header] == key(name)]
            if not same:
                raise ask_for(table, role, f"{table.name} has no column {quoted(name)}.")
            found[role] = _only(table, role, same)
    free = {header: spelled for header, spelled in keys.items() if header not in found.values()}
    for role in roles:
        if role not in found and chosen.get(role, role) and (headers := _usual(free, role)):
            found[role] = _only(table, role, headers)
    return found


def require(table: Table, found: Mapping[str, str], roles: Collection[str]) -> None:
    for role in roles:
        if role not in found:
            raise ask_for(table, role, f"{table.name} has no {role} column.", taken=found.values())


def query_misspellings(table: Table, found: Mapping[str, str], roles: Collection[str]) -> None:
    """Passing over 'predicton' as an extra column would fit another model without a word."""
    spare = {key(header): header for header in table.columns if header not in found.values()}
    for role in roles:
        similar = [name for name in spare if abs(len(name) - len(role)) <= 1]
        near = get_close_matches(role, similar, 1, 0.8) or [name for name in DOUBTFUL.get(role, ()) if name in spare]
        if role not in found and near:
            problem = f"{table.name} has no {role} column, but has {quoted(spare[near[0]])}."
            raise ask_for(table, role, problem, taken=found.values(), optional=True)


def ask_for(table: Table, role: str, problem: str, *, taken: Collection[str] = (), optional: bool = False) -> Ambiguous:
    choices = {header: {"columns": {role: header}} for header in table.columns if header not in taken}
    hint = f"Its columns are {listed(table.columns, 60)}. Rename one, or name it with --column {role}=NAME"
    if optional:
        choices[NO_COLUMN] = {"columns": {role: ""}}
        hint += f" (--column {role}= if there is none)"
    return Ambiguous(problem, f"Which column holds the {role}?", f"{hint}.", choices)


def _usual(keys: Mapping[str, str], role: str) -> list[str]:
    for names in (key(role), *ALIASES.get(role, "").split("|")):
        if headers := [header for header, spelled in keys.items() if spelled in names.split()]:
            return headers
    return []


def _only(table: Table, role: str, headers: list[str]) -> str:
    """The one header among several candidates, which is no question if they all hold the same."""
    if len(headers) > 1:
        first, *others = (table.texts(header).spread(str, object) for header in headers)
        if any((first != other).any() for other in others):
            problem = f"{table.name} has several columns that could be the {role}: {listed(headers)}."
            raise ask_for(table, role, problem, taken=set(table.columns) - set(headers))
    return headers[0]
