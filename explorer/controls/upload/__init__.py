"""The control through which data come into a page."""

from sociometer.explorer.controls.upload.loader import DataLoader

__all__ = ["DataLoader"]
