"""How well the model-labelled stand-in agrees with the published network.

Run `sociometer data fetch elder-network` first.
"""

import numpy as np
from scipy.stats import spearmanr

from sociometer.models import fit, simulate
from sociometer.models.traits.network import DIRECTIONS, Network
from sociometer.models.traits.network_choice import get_network

PEOPLE = 100
SEED = 0


def in_order_of(network, other):
    order = network.index(other.traits)
    return Network(network.name, other.traits, other.communities, network.adjacency[np.ix_(order, order)])


def described(network):
    same = network.community_index[:, None] == network.community_index
    return {
        "Edges": f"{network.adjacency.sum():,}",
        "Reciprocity": f"{network.reciprocity:.3f}",
        **{
            name: f"{degree.min()} to {degree.max()} (SD {degree.std():.1f})"
            for name, degree in [("Outdegree", network.outdegree), ("Indegree", network.indegree)]
        },
        "Edges within a community": f"{same[network.adjacency].mean():.0%}",
    }


def kappa(ours, theirs):
    chance = ours.mean() * theirs.mean() + (1 - ours.mean()) * (1 - theirs.mean())
    return ((ours == theirs).mean() - chance) / (1 - chance)


def agreement(ours, theirs):
    pairs = ~np.eye(len(ours.traits), dtype=bool)
    a, b = ours.adjacency[pairs], theirs.adjacency[pairs]
    one_way = [network.adjacency & ~network.adjacency.T for network in (ours, theirs)]
    same, opposite = (one_way[0] & one_way[1]).sum(), (one_way[0] & one_way[1].T).sum()
    return {
        "Share of stand-in edges that are published": b[a].mean(),
        "The same by chance": b.mean(),
        "Share of published edges in the stand-in": a[b].mean(),
        "Cohen's κ, directed edges": kappa(a, b),
        "Cohen's κ, direction ignored": kappa(ours.steps("overall")[pairs], theirs.steps("overall")[pairs]),
        "Same direction, where both have a one-way edge": same / (same + opposite),
        "Outdegree, Spearman's ρ": spearmanr(ours.outdegree, theirs.outdegree).statistic,
        "Indegree, Spearman's ρ": spearmanr(ours.indegree, theirs.indegree).statistic,
        "Dice similarity, Spearman's ρ": spearmanr(ours.similarity[pairs], theirs.similarity[pairs]).statistic,
        "Directed distance, Spearman's ρ": spearmanr(
            ours.distances("forward")[pairs], theirs.distances("forward")[pairs]
        ).statistic,
    }


def winners(trials, network):
    """For each direction, the number of people for whom it has the lowest BIC."""
    fits = fit(trials, list(DIRECTIONS), network=network, seed=SEED)
    best = fits.pivot(index="participant", columns="model", values="bic").idxmin(axis=1)
    return [str((best == direction).sum()) for direction in DIRECTIONS]


def main():
    published = get_network("published")
    stand_in = in_order_of(get_network("stand-in"), published)
    print("| | Stand-in (model-labelled) | Published |\n|---|---|---|")
    for (name, ours), theirs in zip(described(stand_in).items(), described(published).values(), strict=True):
        print(f"| {name} | {ours} | {theirs} |")
    print("\n| Agreement | |\n|---|---|")
    for name, value in agreement(stand_in, published).items():
        print(f"| {name} | {value:.2f} |")
    means = {"alpha_pos": 0.354, "alpha_neg": 0.080}
    trials = simulate("backward", means, participants=PEOPLE, seed=SEED, network=published, noise=0.5)
    print(f"\n| {PEOPLE} backward learners, fitted on | {' | '.join(DIRECTIONS)} |\n|---|---|---|---|")
    for network in (published, stand_in):
        print(f"| {network.label} | {' | '.join(winners(trials, network))} |")


if __name__ == "__main__":
    main()
