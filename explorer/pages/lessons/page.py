"""The Lessons page."""

from functools import partial
from pathlib import Path
from typing import Any

import panel as pn
import param

from sociometer.explorer.controls.share import Download, Share
from sociometer.explorer.pages.base import Page
from sociometer.explorer.pages.lessons.bench import Bench, box
from sociometer.explorer.pages.lessons.guide import Contents, Guide
from sociometer.explorer.pages.lessons.lesson import SHIPPED, Lesson, open_lesson, read_lesson, shipped
from sociometer.models.errors import InputError

OWN = "your-lesson"
LABELS = {key: f"{path.stem.split('-')[0]} {key.replace('-', ' ').capitalize()}" for key, path in SHIPPED.items()}


class Lessons(Page):
    """Five-minute lessons. `lesson` is the name of one that comes with the package, or the path of a file."""

    key = "lessons"
    title = "Lessons"

    lesson: Any = param.Parameter(next(iter(SHIPPED)))

    def build(self) -> pn.Column:
        self._own: Lesson | None = None
        self.contents = Contents(self._choose, self._receive, labels=LABELS)
        self._body = box("lesson")
        downloads: dict[str, Download] = {
            "Save this run as a web page": ("lesson-run.html", lambda: self.bench.html(self._shown)),
            "Save this lesson’s file, to adapt": ("my-lesson.md", lambda: self._shown.source),
        }
        linked = self.workspace.query.get("lesson")
        if linked in SHIPPED:  # a link never names a file
            self.lesson = linked
        self._open()
        if linked not in (None, *SHIPPED):
            self.contents.problem = f"The link names a lesson that is not here. Its names are {', '.join(SHIPPED)}."
        self.param.watch(self._open, "lesson")
        return box("lessons", box("top", self.contents, Share(None, downloads)), self._body)

    def _choose(self, key: str) -> None:
        if key not in SHIPPED and not (key == OWN and self._own):
            return  # the key comes from a browser, and must never be taken for a path
        if key == self.lesson:
            self._open()  # from the start again
        else:
            self.lesson = key

    def _receive(self, name: str, data: bytes) -> None:
        try:
            self._own = read_lesson(name, data)
        except InputError as error:
            self.contents.problem = str(error)
        else:
            self._choose(OWN)

    def _open(self, *_: Any) -> None:
        key = self.lesson if self.lesson in SHIPPED else OWN
        if self.lesson not in (*SHIPPED, OWN):
            self._own = open_lesson(Path(self.lesson))
        self._shown = self._own if key == OWN and self._own else shipped(key)
        self.bench = Bench(self._shown.experiment)
        actions = {"run": self.bench.start}
        if following := dict(zip(SHIPPED, list(SHIPPED)[1:], strict=False)).get(key):
            actions["next"] = partial(self._choose, following)
        self.guide = Guide(self._shown, actions)
        labels = LABELS | ({OWN: "Your lesson"} if self._own else {})
        self.contents.param.update(labels=labels, value=key, problem="")
        self._body.objects = [self.guide, self.bench.layout]
