"""The pages. Each is imported only when someone opens it."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from sociometer.explorer.pages.base import Page


class Entry(NamedTuple):
    class_name: str
    title: str


# The key is the page's address, its module here and its file in apps/.
PAGES = {
    "home": Entry("Home", "Home"),
    "self_esteem": Entry("SelfEsteem", "Self-esteem"),
    "trait_network": Entry("TraitNetwork", "Trait network"),
    "participants": Entry("Participants", "Participants"),
    "study": Entry("Study", "Study"),
    "lessons": Entry("Lessons", "Lessons"),
    "task": Entry("Task", "Take the task"),
    "clinic": Entry("Clinic", "Clinic"),
}


def page_class(key: str) -> "type[Page]":
    return getattr(import_module(f"{__name__}.{key}"), PAGES[key].class_name)
