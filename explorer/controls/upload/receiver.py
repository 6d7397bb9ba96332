"""Put together the files that a browser sends in pieces."""

from base64 import b64decode
from typing import Any

from sociometer.models.data import limits

MOST_FILES = 2000


class Receiver:
    """Holds one drop of files in memory. The browser checks the limits first, but a server cannot rely on that."""

    def __init__(self) -> None:
        self._files: list[tuple[str, bytearray]] = []
        self._size = 0

    def add(self, piece: dict[str, Any]) -> None:
        """`file` counts a drop's files from 0, and `offset` says where in its file a piece belongs."""
        if piece["file"] == piece["offset"] == 0:
            self.take()
        data = b64decode(piece["data"])
        self._size += len(data)
        limits.check_size(self._size, limits.UPLOAD_BYTES, "The upload")
        limits.check(len(self._files), MOST_FILES, "The upload", "files", "Add them in several goes")
        if piece["offset"] == 0:
            self._files.append((str(piece["name"])[:255], bytearray()))
        if self._files:
            self._files[-1][1].extend(data)

    def take(self) -> list[tuple[str, bytes]]:
        """The files so far, which are then let go."""
        files, self._files, self._size = self._files, [], 0
        return [(name, bytes(data)) for name, data in files]
