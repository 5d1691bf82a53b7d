"""From the trees' outputs to probabilities, for a step and for a trace."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from .table import Floats, Table


@dataclass(frozen=True)
class Line:
    slope: float
    intercept: float

    def chance(self, log_odds: Floats) -> Floats:
        return np.asarray(expit(self.slope * log_odds + self.intercept))


@dataclass(frozen=True)
class TraceLine:
    """See scorers/soundness.ts."""

    weakest: int | None
    errors: float
    hesitation: float
    intercept: float

    def chance(self, table: Table, wrong: Floats) -> Floats:
        by_errors = self.errors * log_errors(table, wrong, self.weakest)
        return np.asarray(expit(by_errors + self.hesitation * log_hesitation(table) + self.intercept))


def log_errors(table: Table, wrong: Floats, weakest: int | None) -> Floats:
    counted = table.steps.rank(wrong) < (weakest or np.inf)
    return np.log(table.steps.sum(-np.log1p(-wrong) * counted))


def log_hesitation(table: Table) -> Floats:
    cues = table.steps.sum(table.column("cue.hedge") + table.column("cue.contrast"))
    return np.log((1 + cues) / (1 + table.steps.sum(table.column("layout.length"))))


def fit_line(log_odds: Floats, positive: Floats, negative: Floats) -> Line:
    """Platt scaling."""
    return Line(*fit_logistic([log_odds], positive, negative))


def fit_logistic(inputs: list[Floats], positive: Floats, negative: Floats) -> list[float]:
    """A weight for each input and then the intercept, given how much each row counts on either side."""
    total = positive + negative
    rows = total > 0
    columns = np.column_stack([*inputs, np.ones(len(total))])[rows]
    positive, total = positive[rows] / total.sum(), total[rows] / total.sum()

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds = columns @ weights
        value = total @ np.logaddexp(0, log_odds) - positive @ log_odds
        return float(value), (total * expit(log_odds) - positive) @ columns

    fitted = minimize(loss, np.zeros(columns.shape[1]), jac=True, tol=1e-8).x
    return [round(float(weight), 4) for weight in fitted]
