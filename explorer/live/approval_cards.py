"""The title, legend and text summary of each of the approval view's plots, from the numbers that it draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sociometer.explorer import theme
from sociometer.explorer.controls.export import legend_entry
from sociometer.explorer.live.approval_run import BAND, MAX_ROWS
from sociometer.models.model import Model


def describe(run: dict[str, Any], plots: Sequence[str], title: str = "") -> dict[str, dict[str, Any]]:
    """The card of each plot. A title replaces the first one's."""
    others = {"feedback": _feedback, "prediction": _prediction, "response": _response, "beliefs": _beliefs}
    cards = {key: _esteem(run, plots) if key == "esteem" else others[key](run) for key in plots}
    if "beliefs" in plots and not {"esteem", "feedback"} & set(plots):  # no other legend explains its marks
        cards["beliefs"]["legend"] += _verdict_legend(np.empty(0))
    if title:
        cards[plots[0]]["title"] = title
    return cards


def pinned_label(pinned: Model, current: Model) -> str:
    """Names a pinned run by what sets it apart."""
    if type(pinned) is not type(current):
        return f"Pinned: {pinned.title}"
    changed = [(name, value) for name, value in pinned.values().items() if value != getattr(current, name)]
    if not 1 <= len(changed) <= 2:
        return "Pinned"
    return "Pinned: " + ", ".join(f"{pinned.parameters()[name].symbol or name} {value:.3g}" for name, value in changed)


def _verdict_legend(feedback: np.ndarray) -> list[dict[str, Any]]:
    entries = [
        legend_entry("Approval", theme.APPROVAL, theme.APPROVAL_MARKER),
        legend_entry("Disapproval", theme.DISAPPROVAL, theme.DISAPPROVAL_MARKER),
    ]
    return [*entries, legend_entry("No feedback", theme.MUTED, "circle")] if np.isnan(feedback).any() else entries


def _course(values: np.ndarray) -> str:
    return (
        f"starts at {values[0]:.2f}, ranges from {values.min():.2f} to {values.max():.2f}, and ends at {values[-1]:.2f}"
    )


def _esteem(run: dict[str, Any], plots: Sequence[str]) -> dict[str, Any]:
    legend, sentences = [], []
    if run["show_model"]:
        legend.append(legend_entry("Model", theme.SELF))
        if "band" in run:
            legend.append(legend_entry(f"{BAND * 100:.0f} % of ratings", theme.SELF, "area"))
        sentences.append(f"Over {run['trials']} trials the model's curve {_course(run['esteem'])}.")
    ratings = run["rating"][~np.isnan(run["rating"])]
    if run["show_ratings"] and len(ratings):
        kind = "Ratings" if run["observed"] else "Simulated ratings"
        legend.append(legend_entry(kind, theme.DATA, "circle"))
        sentences.append(f"{kind}: the series of {len(ratings)} {_course(ratings)}.")
    if other := run.get("other_label"):
        legend.append(legend_entry(other, theme.PINNED, dash=(6, 3)))
        if len(run["other"]["y"]):
            sentences.append(f"{other}: the curve {_course(run['other']['y'])}.")
    if "feedback" not in plots and run["show_feedback"]:
        legend += _verdict_legend(np.empty(0))
    return {"title": run["subject"], "legend": legend, "summary": " ".join(sentences)}


def _feedback(run: dict[str, Any]) -> dict[str, Any]:
    feedback, size = run["feedback"][1:], np.nan_to_num(abs(run["prediction_error"]))
    summary = f"{(feedback == 1).sum()} approvals and {(feedback == 0).sum()} disapprovals in {len(feedback)} trials."
    if size.any():
        trial = int(size.argmax())
        summary += f" The largest prediction error is {run['prediction_error'][trial]:+.2f}, on trial {trial}."
    return {"title": "Feedback and its surprise", "legend": _verdict_legend(feedback), "summary": summary}


def _prediction(run: dict[str, Any]) -> dict[str, Any]:
    groups = run["groups"][: len(theme.CATEGORIES)]
    chances = [(group["name"], run["chance"][run["group"] == i]) for i, group in enumerate(groups)]
    means = ", ".join(f"{name} {chance.mean():.2f}" for name, chance in chances if len(chance))
    title = "Chance of predicting approval" if run["predicts"] else "Expected approval"
    summary = f"{title}, on average: {means}." if means else "There are no trials yet."
    if run["observed"] and run["predicts"]:
        summary += " Their own predictions are marked above (approval) and below (disapproval)."
    legend = [legend_entry(group["name"], group["colour"], group["marker"]) for group in groups]
    return {"title": title, "legend": legend, "summary": summary}


def _response(run: dict[str, Any]) -> dict[str, Any]:
    x, y = run["response"]["x"], run["response"]["y"]
    points = ", ".join(f"{x[i]:g} gives {y[i]:.2f}" for i in (len(x) // 4, len(x) // 2, 3 * len(x) // 4))
    title = "The rating curve"
    return {"title": title, "summary": f"The rating for each value of {run['response']['label'].lower()}: {points}."}


def _beliefs(run: dict[str, Any]) -> dict[str, Any]:
    beliefs = run["beliefs"]
    means = beliefs["value"] if "value" in beliefs else beliefs["a"] / (beliefs["a"] + beliefs["b"])
    changes = zip(beliefs["rows"], means[0], means[-1], strict=True)
    summary = ", ".join(f"{row['name']} from {first:.2f} to {last:.2f}" for row, first, last in changes)
    title = "Values" if "value" in beliefs else "Beliefs"
    if len(run["groups"]) > MAX_ROWS:
        title += f" ({MAX_ROWS} of {len(run['groups'])} groups)"
    legend = [legend_entry("At the start", theme.MUTED, dash=(3, 3))]
    return {"title": title, "legend": legend, "summary": f"Expected approval, from first trial to last: {summary}."}
