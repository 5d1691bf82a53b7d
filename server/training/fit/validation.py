"""Figures on held-out problems of the training data. Every choice about the model rests on these."""

import numpy as np

from .calibration import (
    VALIDATION,
    Calibration,
    first_errors,
    thinking_traces,
    validation_groups,
    validation_weights,
)
from .table import Floats, Mask, Table
from .targets import Targets


def figures(
    table: Table, targets: Targets, outputs: Floats, calibrations: dict[str, Calibration], refuted: Mask
) -> dict[str, float]:
    gated = np.where(refuted, np.inf, outputs)
    branches = table.of_strata("branches") & ~table.of_domain(None)
    results = {"same-prefix": same_prefix(table, targets, gated, branches)}
    for domain in VALIDATION:
        calibration = calibrations[domain]
        guesses = first_errors(table, targets, outputs, calibration, refuted)
        f1s = [guesses.f1(group, calibration.thresholds.guess) for group in validation_groups(table, domain)]
        weights = table.steps.spread(validation_weights(table, targets, domain))
        results[f"{domain} F1"] = float(np.mean(f1s))
        results[f"{domain} AUC"] = auc(
            gated, weights * targets.first, weights * (targets.reached - targets.first)
        )
    thinking = calibrations["thinking"]
    sound = thinking.trace.chance(table, thinking.step.chance(outputs))
    is_right, is_thinking = table.right_answers(), thinking_traces(table)
    right, wrong = 1.0 * (is_thinking & is_right), 1.0 * (is_thinking & ~is_right)
    results["thinking trace AUC"] = auc(sound, right, wrong)
    results["thinking trace AUC of length"] = auc(
        -table.steps.sum(table.column("layout.length")), right, wrong
    )
    return {name: round(value, 3) for name, value in results.items()}


def auc(values: Floats, positive: Floats, negative: Floats) -> float:
    """The chance that a positive has the higher value, given each row's weight on either side."""
    level = np.unique(values, return_inverse=True)[1]
    positives, negatives = np.bincount(level, positive), np.bincount(level, negative)
    return float(positives @ (np.cumsum(negatives) - negatives / 2) / (positives.sum() * negatives.sum()))


def same_prefix(table: Table, targets: Targets, outputs: Floats, branches: Mask) -> float:
    points: dict[str | None, list[int]] = {}
    for trace in np.flatnonzero(branches):
        points.setdefault(table.traces[trace]["branchPoint"], []).append(table.steps.starts[trace])
    first = targets.first
    mixed = [rows for rows in points.values() if 0 < first[rows].mean() < 1]
    return float(np.mean([auc(outputs[rows], first[rows], 1 - first[rows]) for rows in mixed]))
