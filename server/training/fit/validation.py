"""Figures on held-out problems of the training data. Every choice about the model rests on these."""

import numpy as np

from .calibration import VALIDATION, Calibration, FirstErrors, weakest_log_odds
from .table import Floats, Mask, Table
from .targets import Targets


def figures(
    table: Table, targets: Targets, outputs: Floats, calibrations: dict[str, Calibration], refuted: Mask
) -> dict[str, float]:
    steps = table.steps
    results = {}
    for domain, calibration in calibrations.items():
        wrong = calibration.step.chance(outputs)
        sound = calibration.trace.chance(weakest_log_odds(table, wrong))
        flagged = refuted | (1 - wrong < calibration.thresholds.warning)
        judge = FirstErrors(table, targets, wrong, sound, flagged)
        gated = np.where(refuted, 1, wrong)
        for stratum in VALIDATION[domain]:
            members = table.of_strata(stratum)
            weights = steps.spread(members * targets.weights)
            results[f"{stratum} F1"] = judge.f1(members, calibration.thresholds.guess)
            results[f"{stratum} AUC"] = auc(
                gated, weights * targets.first, weights * (targets.reached - targets.first)
            )
        for measure in ("F1", "AUC"):
            results[f"{domain} {measure}"] = float(
                np.mean([results[f"{stratum} {measure}"] for stratum in VALIDATION[domain]])
            )
    results["same-prefix"] = same_prefix(table, targets, np.where(refuted, np.inf, outputs))
    return {name: round(value, 3) for name, value in results.items()}


def auc(values: Floats, positive: Floats, negative: Floats) -> float:
    """The chance that a positive has the higher value, given each row's weight on either side."""
    level = np.unique(values, return_inverse=True)[1]
    positives, negatives = np.bincount(level, positive), np.bincount(level, negative)
    return float(positives @ (np.cumsum(negatives) - negatives / 2) / (positives.sum() * negatives.sum()))


def same_prefix(table: Table, targets: Targets, outputs: Floats) -> float:
    points: dict[str, list[int]] = {}
    for trace, row in zip(table.traces, table.steps.starts, strict=True):
        if trace["branchPoint"] is not None:
            points.setdefault(trace["branchPoint"], []).append(row)
    first = targets.first
    return float(np.mean([auc(outputs[rows], first[rows], 1 - first[rows]) for rows in points.values()]))
