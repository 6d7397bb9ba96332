"""Models in which a rating is a noisy reading of one running quantity, the mood."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from sociometer.models.approval.likelihoods import NOISY
from sociometer.models.approval.model import ApprovalModel
from sociometer.models.model import Run
from sociometer.models.parameter import Parameter


class MoodModel(ApprovalModel):
    """A rating is w0 + mood + Normal(0, σ) noise, held to the scale. `step` sets `now.mood`, which starts at 0."""

    likelihood = NOISY
    latent_label = "Accumulated surprise"
    latent_range = (-1.0, 1.0)

    w0 = Parameter(
        0.55,
        (-0.5, 1.5),
        softbounds=(0, 1),
        plausible=(0.4, 0.75),
        symbol="w₀",
        label="Resting self-esteem",
        doc="Raising it lifts the level that self-esteem returns to.",
    )
    sigma = Parameter(
        0.05,
        (0.001, 1),
        softbounds=(0.005, 0.3),
        plausible=(0.03, 0.08),
        scale="log",
        symbol="σ",
        label="Noise in ratings",
        doc="Raising it scatters ratings more widely around self-esteem.",
    )

    def latent(self, run: Run) -> Any:
        return run["mood"]

    def latent_quantile(self, run: Run, share: Any) -> np.ndarray:
        return run["mood"] + self.sigma * ndtri(share)

    def self_esteem(self, run: Run) -> np.ndarray:
        return self.w0 + run["mood"]

    def response(self, latent: Any) -> Any:
        return np.clip(self.self_esteem({"mood": latent}), 0, 1)
