"""Presets, lesson texts, the stand-in network, styles and scripts."""

from pathlib import Path

ASSETS = Path(__file__).parent
