"""Chooses each domain's calibration and thresholds, on outputs for problems that the model had not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from .table import Floats, Mask, Table
from .targets import Targets

# The strata of natural errors in whole solutions, and into how many groups each is cut.
VALIDATION = {
    "maths": {"teacher-math": 2, "outcome-math": 3, "human-math": 1, "teacher-gsm8k": 1, "outcome-gsm8k": 1},
    "other": {"science": 1, "logic": 1},
}
WEAKEST_STEPS = 8
# A warning is right 3 times in 5. Outside maths, warnings and errors together may touch 1 clean trace in 20.
WARNING_PRECISION = 0.6
MAX_CLEAN_WARNED = {"maths": 0.1, "other": 0.03}
SOUND_WEIGHT = 0.25
GUESS_THRESHOLDS = np.arange(0.05, 0.6, 0.005)
SMOOTHING = 5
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
    soundWeight: float
    warning: float


@dataclass(frozen=True)
class Calibration:
    step: Line
    trace: Line
    thresholds: Thresholds


@dataclass(frozen=True)
class FirstErrors:
    """For each trace: the chance that the named step is the first error, and how strongly it is suspected."""

    hits: Floats
    suspicion: Floats
    flawed: Floats

    def f1(self, traces: Mask, guess: float) -> float:
        flawed, clean = traces & (self.flawed >= 0.5), traces & (self.flawed < 0.5)
        on_flawed = np.mean(self.hits[flawed] / self.flawed[flawed] * (self.suspicion[flawed] > guess))
        on_clean = np.mean(self.suspicion[clean] <= guess)
        return float(200 * on_flawed * on_clean / (on_flawed + on_clean))


def calibrate(table: Table, targets: Targets, outputs: Floats, domain: str, refuted: Mask) -> Calibration:
    """`refuted` marks the steps that a proof decides, whatever their output."""
    steps = table.steps
    weights = validation_weights(table, targets, domain)
    step_weights = steps.spread(weights) * ~refuted
    step = fit_line(outputs, step_weights * targets.first, step_weights * (targets.reached - targets.first))
    wrong = step.chance(outputs)

    all_sound = weakest_log_odds(table, wrong)
    open_weights = weights * ~steps.any(refuted)
    trace = fit_line(all_sound, open_weights * (1 - targets.flawed), open_weights * targets.flawed)

    warning = warning_threshold(table, targets, 1 - wrong, weights, refuted, MAX_CLEAN_WARNED[domain])
    calibration = Calibration(step, trace, Thresholds(0, SOUND_WEIGHT, warning))
    guesses = first_errors(table, targets, outputs, calibration, refuted)
    groups = validation_groups(table, domain)
    f1s = [np.mean([guesses.f1(group, guess) for group in groups]) for guess in GUESS_THRESHOLDS]
    guess = GUESS_THRESHOLDS[np.convolve(f1s, np.ones(SMOOTHING), "same").argmax()]
    return Calibration(step, trace, Thresholds(round(float(guess), 3), SOUND_WEIGHT, warning))


def first_errors(
    table: Table, targets: Targets, outputs: Floats, calibration: Calibration, refuted: Mask
) -> FirstErrors:
    """The rule of assess/: the first flagged step, else the likeliest first error if it is likely enough."""
    steps = table.steps
    wrong = calibration.step.chance(outputs)
    sound = calibration.trace.chance(weakest_log_odds(table, wrong))
    flagged = refuted | (1 - wrong < calibration.thresholds.warning)
    blame = np.where(flagged, np.inf, wrong * np.exp(steps.sum_before(np.log1p(-wrong))))
    named = steps.rank(blame) == 0
    return FirstErrors(
        steps.sum(named * targets.first), steps.max(blame) / sound**SOUND_WEIGHT, targets.flawed
    )


def validation_groups(table: Table, domain: str) -> list[Mask]:
    """The strata, cut by how long a problem's solutions run: one threshold must suit easy and hard."""
    lengths = table.steps.sum(table.column("layout.length"))
    lots = np.array([trace["lot"] for trace in table.traces])
    groups = []
    for stratum, parts in VALIDATION[domain].items():
        members = np.flatnonzero(table.of_strata(stratum))
        problem = np.unique(lots[members], return_inverse=True)[1]
        mean_lengths = np.bincount(problem, lengths[members]) / np.bincount(problem)
        for part in np.array_split(members[np.argsort(mean_lengths[problem], kind="stable")], parts):
            groups.append(np.isin(np.arange(len(lots)), part))
    return groups


def validation_weights(table: Table, targets: Targets, domain: str) -> Floats:
    weights = np.zeros(len(table.traces))
    for stratum, parts in VALIDATION[domain].items():
        members = table.of_strata(stratum)
        weights[members] = parts * targets.weights[members] / targets.weights[members].sum()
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
        if is_precise and clean @ steps.any(warned > 0) <= max_clean_warned * clean.sum():
            return round(float(threshold), 2)
    return 0.0
