"""Still pictures of one person, for the Clinic and the report. They are plain Bokeh, which draws in a moment."""

from typing import Any

import numpy as np
from bokeh.models import FixedTicker, PlainText
from bokeh.models.annotations.legends import Legend
from bokeh.plotting import figure

from sociometer.explorer import theme
from sociometer.models.accounts.account import Account
from sociometer.models.accounts.intervals import Band
from sociometer.models.accounts.shifts import Shifts
from sociometer.models.accounts.wording import Units
from sociometer.models.approval.person import ApprovalPerson
from sociometer.models.traits.task import SCALE

CENTRAL = 14  # traits in a picture
_VERDICTS = (
    (1, "Approval", theme.APPROVAL, theme.APPROVAL_MARKER),
    (0, "Disapproval", theme.DISAPPROVAL, theme.DISAPPROVAL_MARKER),
)


def _figure(x_label: str, y_label: str | None, height: int, **options: Any) -> Any:
    plot = theme.figure(x_label, y_label, height=height, sizing_mode="stretch_width", **options)
    look: dict[str, Any] = {
        "border_line_width": 0,
        "background_fill_alpha": 0,
        "padding": 0,
        "margin": 4,
        "spacing": 14,
    }
    plot.add_layout(
        Legend(orientation="horizontal", label_text_font=theme.FONT, label_text_font_size="12px", **look), "above"
    )
    return plot


def ratings_plot(person: ApprovalPerson, subject: str, model: Any = None, height: int = 280) -> figure:
    """The ratings, with approvals marked above and disapprovals below, and the model's curve if one is given."""
    trial, ratings = np.arange(1, len(person.trials) + 1), person.on_scale(person.trials["rating"])
    ranges = {"x_range": (0, len(trial) + 1), "y_range": (person.on_scale(-0.1), person.on_scale(1.1))}
    plot = _figure("Trial", subject, height, **ranges)
    given = ~np.isnan(ratings)
    if model is None:
        plot.line(trial[given], ratings[given], color=theme.DATA, alpha=0.6)
    else:
        run = model.run(person, states=False)
        low, high = map(person.on_scale, model.band(run, step=person.step))
        plot.varea(trial, low, high, color=theme.SELF, alpha=0.15, legend_label="90 % of ratings")
        curve = person.on_scale(run["self_esteem"].clip(0, 1))
        plot.line(trial, curve, color=theme.SELF, line_width=2, legend_label="Model")
    plot.scatter(trial[given], ratings[given], color=theme.DATA, size=5, legend_label="Ratings")
    for outcome, label, colour, marker in _VERDICTS:
        at = trial[person.trials["feedback"] == outcome]
        edge = np.full(len(at), person.on_scale(1.05 if outcome else -0.05))
        plot.scatter(at, edge, marker=marker, color=colour, size=6, line_color=None, legend_label=label)
    return plot


def what_if_plot(person: ApprovalPerson, subject: str, model: Any, label: str, band: Band) -> figure:
    """A simulation beside the person's own curve."""
    trial = np.arange(1, len(person.trials) + 1)
    plot = _figure("Trial", subject, 280, x_range=(0, len(trial) + 1), y_range=person.scale)
    curve, low, high = map(person.on_scale, band)
    own = person.on_scale(model.run(person, states=False)["self_esteem"].clip(0, 1))
    plot.line(trial, own, color=theme.SELF, line_width=2, legend_label="Model")
    plot.varea(trial, low, high, color=theme.PINNED, alpha=0.2, legend_label=label)
    plot.line(trial, curve, color=theme.PINNED, line_width=2, line_dash=[6, 3], legend_label=label)
    return plot


def _trials_shown(account: Account) -> int:
    lingering = account.pinned("lingering")
    return int(np.clip(4 * lingering.middle, 8, 40)) if lingering else 12


def reaction_plot(account: Account, subject: str, height: int = 280) -> figure:
    """The drop, the lift and their fading, in one picture."""
    count, person = _trials_shown(account), account.person
    trial = np.arange(-1, count + 1)
    # At least a third of the scale, so that a small reaction looks small.
    rest, bands = account.reactions[0].curve[0], np.array(account.reactions)[..., : len(trial)]
    reach = max(1 / 6, 1.1 * np.abs(bands - rest).max())
    ends = tuple(person.on_scale(np.clip([rest - reach, rest + reach], -0.02, 1.02)))
    plot = _figure("Trials since the feedback", subject, height, x_range=(-1.3, count + 0.3), y_range=ends)
    plot.xaxis.ticker = FixedTicker(ticks=[-1, *range(0, count + 1, -(-count // 10))])
    plot.xaxis.major_label_overrides = {-1: "before"}
    for outcome, label, colour, marker in _VERDICTS:
        curve, low, high = (person.on_scale(values[: len(trial)]) for values in account.reactions[outcome])
        words = {"color": colour, "legend_label": f"After one {label.lower()}"}
        plot.varea(trial, low, high, alpha=0.15, **words)
        plot.line(trial, curve, line_width=2, **words)
        plot.scatter(trial, curve, marker=marker, size=8, **words)
    return plot


def reaction_summary(account: Account) -> str:
    count, units = _trials_shown(account), Units.of("level", account.person)
    down, up = ([units.number(x) for x in account.person.on_scale(band.curve)] for band in account.reactions)
    if not all(map(account.pinned, ("drop", "lift", "lingering"))):
        return "The shading holds the curves that fit the data. It is too wide here to give them in numbers."
    return (
        f"In the model, one approval takes the rating from rest to about {up[1]}, and one disapproval to {down[1]}. "
        f"After {count} more trials of mixed feedback the two stand at {up[count + 1]} and {down[count + 1]}. "
        "Each curve very likely lies within its shading."
    )


def shifts_plot(found: Shifts) -> figure:
    """The most central traits, each with its feedback and its move."""
    rows = found.table.head(CENTRAL)
    place = np.arange(len(rows))
    ranges = {"x_range": (SCALE[0] - 0.3, SCALE[1] + 0.3), "y_range": (len(rows) - 0.4, -0.6)}
    plot = _figure("How well it describes them", None, 100 + 20 * len(rows), **ranges)
    plot.yaxis.ticker = plot.ygrid.ticker = FixedTicker(ticks=place.tolist())
    names = (PlainText(text=f"{row.trait} ({row.dependents})") for row in rows.itertuples())
    plot.yaxis.major_label_overrides = dict(enumerate(names))
    estimated = len(found.known) and not found.rerated
    before, after = ("Model, at first", "Model, at the end") if estimated else ("First rating", "Second rating")
    plot.segment(rows["before"], place, rows["after"], place, color=theme.SELF, line_width=3, alpha=0.5)
    plot.scatter(
        rows["feedback"], place, marker="x", size=13, color=theme.PINNED, line_width=2, legend_label="Feedback"
    )
    plot.scatter(
        rows["before"], place, size=13, fill_color=None, line_color=theme.DATA, line_width=2, legend_label=before
    )
    if len(found.known):
        plot.scatter(rows["after"], place, size=8, color=theme.SELF, legend_label=after)
    return plot


def shifts_summary(found: Shifts) -> str:
    rows = found.table.head(CENTRAL)
    opening = f"The {len(rows)} traits that most others depend on, with that number in brackets."
    if rows["change"].isna().all():
        return opening
    return (
        f"{opening} They moved by {rows['change'].abs().mean():.1f} points on average, against "
        f"{found.known['change'].abs().mean():.1f} for all traits. Network: {found.person.network.label}."
    )
