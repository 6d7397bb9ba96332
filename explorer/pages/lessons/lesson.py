"""A lesson's file: settings between two lines of +++, and then Markdown under fixed headings."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bs4 import UnicodeDammit

from sociometer.assets import ASSETS
from sociometer.explorer.pages.lessons.experiment import Experiment, check_known, read_experiment
from sociometer.explorer.pages.lessons.prose import to_html
from sociometer.models.errors import InputError

MAX_BYTES = 30_000
SECTIONS = ("Predict", "Run", "Explain", "Equations")  # the last may be left out
_CHOICE = re.compile(r"^[-*] +\[([ xX]?)\] +(.+(?:\n +\S.*)*)", re.MULTILINE)


def _number(path: Path) -> str:
    return path.stem.split("-")[0].zfill(4) + path.stem


#: The lessons that come with the package, by the name that a link gives them, in the order of their numbers.
SHIPPED = {path.stem.split("-", 1)[-1]: path for path in sorted((ASSETS / "lessons").glob("*.md"), key=_number)}


@dataclass(frozen=True)
class Lesson:
    """The title is plain text. The introduction, the sections and the choices are HTML."""

    title: str
    introduction: str
    sections: dict[str, str]
    choices: list[str]
    correct: int
    experiment: Experiment
    source: bytes


@cache
def shipped(key: str) -> Lesson:
    return open_lesson(SHIPPED[key])


def open_lesson(path: Path) -> Lesson:
    try:
        with path.open("rb") as file:
            return read_lesson(path.name, file.read(MAX_BYTES + 1))
    except OSError as error:
        advice = f"Give the path of a lesson's file, or one of {', '.join(SHIPPED)}"
        raise InputError(f"{path} cannot be opened: {error.strerror}. {advice}.") from None


def read_lesson(name: str, data: bytes) -> Lesson:
    """The lesson in a file's bytes. A refusal names the file and what to change."""
    try:
        return _parse(data)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _parse(data: bytes) -> Lesson:
    if len(data) > MAX_BYTES:
        raise InputError(f"A lesson is a plain text file of at most {MAX_BYTES // 1000} kB, and this is larger.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    before, *parts = re.split(r"^\+\+\+[ \t]*$", "\n".join(text.splitlines()), maxsplit=2, flags=re.MULTILINE)
    if before.strip() or len(parts) < 2:
        raise InputError("A lesson is plain text that starts with its settings, between two lines that read +++.")
    experiment = read_experiment(before + parts[0])  # with any blank lines, so that errors give the file's line
    opening, sections = _sections(parts[1])
    heading, _, introduction = opening.strip().partition("\n")
    if not heading.startswith("# "):
        raise InputError("The text must start with a title, on a line such as “# My lesson”.")
    choices = _CHOICE.findall(sections["Predict"])
    marked = [place for place, (mark, _) in enumerate(choices) if mark.strip()]
    if len(choices) < 2 or len(marked) != 1:
        raise InputError("Under Predict, give two or more answers as “- [ ] …”, and mark the one right as “- [x] …”.")
    sections["Predict"] = _CHOICE.sub("", sections["Predict"])
    return Lesson(
        title=heading[2:].strip(),
        introduction=to_html(introduction),
        sections={name: to_html(sections[name]) for name in SECTIONS if name in sections},
        choices=[to_html(words, inline=True) for _, words in choices],
        correct=marked[0],
        experiment=experiment,
        source=data,
    )


def _sections(text: str) -> tuple[str, dict[str, str]]:
    """What comes before the first heading, and the text under each."""
    opening, *rest = re.split(r"^## (.*)$", text, flags=re.MULTILINE)
    sections: dict[str, str] = {}
    for heading, body in zip(rest[::2], rest[1::2], strict=True):
        name = heading.strip().capitalize()
        check_known(name, SECTIONS, "section")
        if name in sections:
            raise InputError(f"The section “## {name}” comes twice. Join the two.")
        sections[name] = body
    for name in SECTIONS[:-1]:
        if not sections.get(name, "").strip():
            raise InputError(f"The section “## {name}” is missing or empty.")
    return opening, sections
