"""A lesson's Markdown as HTML. Anyone may have written it, so it can neither run a script nor fetch anything."""

import re
from functools import cache
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from sociometer.models.errors import InputError

# Commands that call one another can make a few lines expand without end.
_DEFINITION = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)")
_TEXT = "p em strong code pre ul ol li blockquote h3 h4 br hr a table thead tbody tr th td div span"
_MATH = "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot mstyle mpadded mphantom mtable mtr mtd"
_SCRIPTS = "msub msup msubsup munder mover munderover"
_ATTRIBUTES = {
    "a": {"href"},
    "ol": {"start"},
    "math": {"display"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form"},
    "mspace": {"width"},
    "mfrac": {"linethickness"},
}


def _mathml(latex: str, options: dict[str, Any]) -> str:
    """Browsers draw MathML themselves, so equations need no script, font or network."""
    if defined := _DEFINITION.search(latex):
        raise InputError(f"An equation cannot define commands, as {defined[0]} does. Write it out in full.")
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # the converter's errors have no common base
        raise InputError(f"The equation “{latex.strip()[:60]}” cannot be read. Check its braces.") from error
    if "<mi>\\" in mathml:  # how the converter passes on a command that it does not know
        command = mathml.split("<mi>\\")[1].split("<")[0]
        raise InputError(f"The equation “{latex.strip()[:60]}” has an unknown command, \\{command}.")
    return mathml


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    # With these settings, "$5 or $10" stays money.
    return markdown.use(dollarmath_plugin, renderer=_mathml, allow_labels=False, allow_space=False, allow_digits=False)


def to_html(text: str, inline: bool = False) -> str:
    """Paragraphs, or with `inline` a phrase. LaTeX between dollar signs becomes an equation."""
    return nh3.clean(
        _markdown().renderInline(text) if inline else _markdown().render(text),
        tags=set(f"{_TEXT} {_MATH} {_SCRIPTS}".split()),
        attributes=_ATTRIBUTES,
        url_schemes={"http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}},  # leaving this tab would lose its data
    )
