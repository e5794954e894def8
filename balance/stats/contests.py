"""Who will win, from numbers about each seat: a softmax over the seats, fitted by likelihood."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.stats.moments import Values

MOST_STEPS = 60


def softmax(strengths: Values) -> Values:
    """Along the last axis.

    >>> softmax(np.log([[1.0, 3.0]])).round(2).tolist()
    [[0.25, 0.75]]
    """
    seats = np.moveaxis(strengths, -1, 0).copy()  # NumPy is slow to sum along a short last axis
    odds = np.exp(seats - seats.max(axis=0))
    return np.asarray(np.moveaxis(odds / odds.sum(axis=0), 0, -1))


def hats(values: Values, knots: Values) -> Values:
    """Each value shared between its two nearest knots, along a new last axis.

    >>> hats(np.array([0.25]), np.array([0.0, 1.0])).tolist()
    [[0.75, 0.25]]
    """
    return np.stack([np.interp(values, knots, one) for one in np.eye(len(knots))], axis=-1)


def fitted_weights(
    forward: Callable[[Values], Values],
    backward: Callable[[Values], Values],
    shares: Values,
    ridge: float,
    prior: Values,
) -> Values:
    """The weights, held near `prior`, for which the softmax of `forward(weights)` best foretells `shares`.

    `forward` is linear, and `backward` is its transpose. Each row of `shares` adds up to 1.
    """
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    def loss(flat: Values) -> tuple[float, Any]:
        weights = flat.reshape(prior.shape)
        chances, off = softmax(forward(weights)), weights - prior
        slope = backward(chances - shares) + ridge * off
        surprise = -float((shares * np.log(chances + 1e-300)).sum())
        return surprise + ridge * float(np.square(off).sum()) / 2, slope.ravel()

    with threadpool_limits(1, "blas"):  # its threads would spin long after each small product, on the games' cores
        found = minimize(loss, prior.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": MOST_STEPS})
    return np.asarray(found.x.reshape(prior.shape))


def fitted_mix(columns: Values, shares: Values, ridge: float, prior: Values) -> Values:
    """`fitted_weights` for a few numbers about each seat, which lie along the last axis of `columns`."""
    return fitted_weights(
        lambda weights: np.einsum("rsc,c->rs", columns, weights),
        lambda errors: np.einsum("rsc,rs->c", columns, errors),
        shares,
        ridge,
        prior,
    )
