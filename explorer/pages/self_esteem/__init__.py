"""The Self-esteem page: set a model's parameters, give it feedback, and watch."""

from sociometer.explorer.pages.self_esteem.page import SelfEsteem

__all__ = ["SelfEsteem"]
