"""The HTML templates in assets/templates. Every value is escaped, so a user's text stays text."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from sociometer.assets import ASSETS

FOLDER = ASSETS / "templates"
TEMPLATES = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined)
TEMPLATES.policies["json.dumps_kwargs"] = {}  # unsorted, since Bokeh defines each object before referring to it


@cache
def bokeh_script() -> str:
    """Bokeh's core, for a saved page. Panel's scripts would double the size, and ask for stylesheets."""
    from bokeh.resources import Resources

    return Resources("inline", components=["bokeh"], minified=True).js_raw[0]
