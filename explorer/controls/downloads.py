"""Sends the browser a file to save. `receiveFiles` in assets/scripts/dom.js takes it."""

import asyncio
import re
from base64 import b64encode
from functools import partial

import pandas as pd
import panel as pn

from sociometer.explorer.controls.script import Script
from sociometer.models.data import table_bytes
from sociometer.models.errors import InputError

Content = str | bytes | pd.DataFrame


def file_stem(words: str) -> str:
    """Words, which may be a user's, as part of a file's name."""
    return re.sub(r"\W+", "-", words).strip("-")[:60]


class FileSender(Script):
    """A component from which files are downloaded."""

    __abstract = True

    def send_file(self, name: str, content: Content) -> None:
        """A table is written as its name's ending says. That is slow for a large one, so it is off the event loop."""
        pn.state.execute(partial(self._send_file, name, content))

    def send_table(self, table: pd.DataFrame, title: str, kind: object) -> None:
        if kind in ("csv", "xlsx"):
            self.send_file(f"{file_stem(title.lower()) or 'table'}.{kind}", table)

    def refuse(self, reason: str) -> None:
        self._send_msg({"refusal": reason})

    async def _send_file(self, name: str, content: Content) -> None:
        try:
            self._send_msg({"file": name, "data": await asyncio.to_thread(_encoded, name, content)})
        except InputError as error:
            self.refuse(str(error))


def _encoded(name: str, content: Content) -> str:
    if isinstance(content, pd.DataFrame):
        content = table_bytes(content, name.rpartition(".")[2])
    return b64encode(content.encode("utf-8") if isinstance(content, str) else content).decode("ascii")
