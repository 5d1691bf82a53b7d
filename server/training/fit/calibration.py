"""Chooses each domain's calibration and thresholds, on outputs for problems that the model had not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from .table import Floats, Mask, Table
from .targets import Targets

# Natural errors in whole solutions. Each stratum counts alike, as ProcessBench's subsets do.
VALIDATION = {
    "maths": ("teacher-math", "outcome-math", "human-math", "teacher-gsm8k"),
    "other": ("science", "logic"),
}
WEAKEST_STEPS = 8
# Both keep a margin to the promises: right 3 times in 5, and on at most 1 clean trace in 20.
WARNING_PRECISION = 0.63
MAX_CLEAN_WARNED = {"maths": 0.1, "other": 0.03}
GUESS_THRESHOLDS = np.arange(0.05, 0.9, 0.01)
WARNING_THRESHOLDS = np.arange(0.02, 0.5, 0.01)


@dataclass(frozen=True)
class Line:
    slope: float
    intercept: float

    def chance(self, log_odds: Floats) -> Floats:
        return np.asarray(expit(self.slope * log_odds + self.intercept))


@dataclass(frozen=True)
class Thresholds:
    guess: float
    warning: float


@dataclass(frozen=True)
class Calibration:
    step: Line
    trace: Line
    thresholds: Thresholds


def calibrate(table: Table, targets: Targets, outputs: Floats, domain: str, refuted: Mask) -> Calibration:
    """`refuted` marks the steps that a proof decides, whatever their output."""
    steps = table.steps
    weights = validation_weights(table, targets, domain)
    step_weights = steps.spread(weights) * ~refuted
    step = fit_line(outputs, step_weights * targets.first, step_weights * (targets.reached - targets.first))
    wrong = step.chance(outputs)

    all_sound = weakest_log_odds(table, wrong)
    open_weights = weights * (steps.sum(refuted * 1.0) == 0)
    trace = fit_line(all_sound, open_weights * (1 - targets.flawed), open_weights * targets.flawed)

    warning = warning_threshold(table, targets, 1 - wrong, weights, refuted, MAX_CLEAN_WARNED[domain])
    flagged = refuted | (1 - wrong < warning)
    judge = FirstErrors(table, targets, wrong, trace.chance(all_sound), flagged)
    groups = [table.of_strata(stratum) for stratum in VALIDATION[domain]]
    f1s = [np.mean([judge.f1(group, guess) for group in groups]) for guess in GUESS_THRESHOLDS]
    guess = GUESS_THRESHOLDS[np.convolve(f1s, np.ones(5), "same").argmax()]
    return Calibration(step, trace, Thresholds(round(float(guess), 2), warning))


def validation_weights(table: Table, targets: Targets, domain: str) -> Floats:
    weights = np.zeros(len(table.traces))
    for stratum in VALIDATION[domain]:
        members = table.of_strata(stratum)
        weights[members] = targets.weights[members] / targets.weights[members].sum()
    return weights


def fit_line(log_odds: Floats, positive: Floats, negative: Floats) -> Line:
    """Platt scaling, given how much weight each row has on either side."""

    def loss(line: Floats) -> float:
        scaled = line[0] * log_odds + line[1]
        return float(positive @ np.logaddexp(0, -scaled) + negative @ np.logaddexp(0, scaled))

    slope, intercept = minimize(loss, np.array([1.0, 0.0])).x
    return Line(round(float(slope), 4), round(float(intercept), 4))


def weakest_log_odds(table: Table, wrong: Floats) -> Floats:
    weakest = table.steps.rank(wrong) < WEAKEST_STEPS
    return np.asarray(logit(np.exp(table.steps.sum(np.log1p(-wrong) * weakest))))


def warning_threshold(
    table: Table, targets: Targets, scores: Floats, weights: Floats, refuted: Mask, max_clean_warned: float
) -> float:
    """The highest threshold at which warnings are right often enough and rare enough."""
    steps = table.steps
    clean = weights * (targets.flawed < 0.5)
    for threshold in WARNING_THRESHOLDS[::-1]:
        warned = steps.spread(weights) * ((scores < threshold) & ~refuted)
        is_precise = warned @ targets.first >= WARNING_PRECISION * (warned @ targets.reached)
        if is_precise and clean @ (steps.sum(warned) > 0) <= max_clean_warned * clean.sum():
            return round(float(threshold), 2)
    return 0.0


class FirstErrors:
    """First-error F1 by the rule of assess/: the first flagged step, else the likeliest first error."""

    def __init__(self, table: Table, targets: Targets, wrong: Floats, sound: Floats, flagged: Mask) -> None:
        steps = table.steps
        blame = wrong * np.exp(steps.sum_before(np.log1p(-wrong)))
        named = steps.rank(np.where(flagged, 2.0, blame)) == 0
        self.hits = steps.sum(named * targets.first)
        self.sound = np.where(steps.sum(flagged * 1.0) > 0, 0, sound)
        self.flawed = targets.flawed

    def f1(self, traces: Mask, guess: float) -> float:
        flawed, clean = traces & (self.flawed >= 0.5), traces & (self.flawed < 0.5)
        on_flawed = np.mean((self.hits / np.maximum(self.flawed, 0.5) * (self.sound < guess))[flawed])
        on_clean = np.mean(self.sound[clean] >= guess)
        return float(200 * on_flawed * on_clean / (on_flawed + on_clean))
