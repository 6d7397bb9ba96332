"""The Trait network page: give a trait feedback, and watch the error spread."""

from sociometer.explorer.pages.trait_network.page import TraitNetwork

__all__ = ["TraitNetwork"]
