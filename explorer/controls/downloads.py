"""Sends the browser a file to save. `receiveFiles` in assets/scripts/dom.js takes it."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

import pandas as pd
import panel as pn
import panel_material_ui as pmui

from sociometer.explorer.controls.script import Script
from sociometer.models.data import table_bytes
from sociometer.models.errors import InputError

Content = str | bytes | pd.DataFrame


def file_stem(words: str) -> str:
    """Words, which may be a user's, as part of a file's name."""
    return re.sub(r"\W+", "-", words).strip("-")[:60]


def download_button(label: str, name: str, make: Callable[[], str | bytes], **params: Any) -> pmui.FileDownload:
    """A button for one file. `make` runs off the event loop, so it must not touch the page."""

    async def made() -> BytesIO:
        return BytesIO(_as_bytes(name, await asyncio.to_thread(make)))

    return pmui.FileDownload(label=label, filename=name, callback=made, margin=4, **params)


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
            data = await asyncio.to_thread(_as_bytes, name, content)
            self._send_msg({"file": name, "data": b64encode(data).decode("ascii")})
        except InputError as error:
            self.refuse(str(error))


def _as_bytes(name: str, content: Content) -> bytes:
    if isinstance(content, pd.DataFrame):
        return table_bytes(content, name.rpartition(".")[2])
    return content.encode("utf-8") if isinstance(content, str) else content
