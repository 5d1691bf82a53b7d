"""Chooses each domain's calibration and thresholds, on outputs for problems that the model had not seen."""

from dataclasses import dataclass

import numpy as np

from .lines import Line, TraceLine, fit_line, fit_logistic, log_errors, log_hesitation
from .table import Floats, Mask, Table
from .targets import Targets

# The strata of natural errors in whole solutions, and into how many groups each is cut.
VALIDATION = {
    "maths": {"teacher-math": 2, "outcome-math": 3, "human-math": 1, "teacher-gsm8k": 1, "outcome-gsm8k": 1},
    "science": {"science": 1},
}
# Only so many count, or sound steps would add up to a doubt by their number.
WEAKEST_STEPS = 12
# A warning must be right 3 times in 5 on other data too, so there is a margin.
WARNING_PRECISION = 0.65
MAX_CLEAN_WARNED = {"maths": 0.1, "science": 0.03}
MAX_ERRORS_TICKED = 0.1
# Users check paragraphs, and most of the sets are cut into sentences. So the tick and the guess are fitted on
# solutions with this many words and symbols a step. The sciences have too few of those.
PARAGRAPH = {"maths": 40, "science": 0}
# In steps. Errors score higher in long solutions, so the tick for thinking is fitted on those.
LONG_SOLUTION = 17
SOUND_WEIGHT = 0.25
GUESS_THRESHOLDS = np.arange(0.05, 0.6, 0.005)
SMOOTHING = 9
WARNING_THRESHOLDS = np.arange(0.02, 0.5, 0.01)


@dataclass(frozen=True)
class Thresholds:
    guess: float
    soundWeight: float
    warning: float
    tick: float


@dataclass(frozen=True)
class Calibration:
    step: Line
    trace: TraceLine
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


def calibrate_all(
    table: Table, targets: Targets, outputs: Floats, refuted: Mask, reads_words: bool = True
) -> dict[str, Calibration]:
    labelled = {domain: calibrate(table, targets, outputs, domain, refuted) for domain in VALIDATION}
    return {
        **labelled,
        "thinking": calibrate_thinking(table, targets, outputs, labelled["maths"], refuted, reads_words),
    }


def calibrate(table: Table, targets: Targets, outputs: Floats, domain: str, refuted: Mask) -> Calibration:
    """`refuted` marks the steps that a proof decides, whatever their output."""
    steps = table.steps
    weights = validation_weights(table, targets, domain)
    step_weights = steps.spread(weights) * ~refuted
    sound_steps = targets.reached - targets.first
    step = fit_line(outputs, step_weights * targets.first, step_weights * sound_steps)
    wrong = step.chance(outputs)

    open_weights = weights * ~steps.any(refuted)
    errors, intercept = fit_logistic(
        [log_errors(table, wrong, WEAKEST_STEPS)],
        open_weights * (1 - targets.flawed),
        open_weights * targets.flawed,
    )
    trace = TraceLine(WEAKEST_STEPS, errors, 0, intercept)

    warning = warning_threshold(table, targets, 1 - wrong, weights, refuted, MAX_CLEAN_WARNED[domain])
    tick = tick_threshold(table, targets, 1 - wrong, weights * in_paragraphs(table, domain), refuted)
    calibration = Calibration(step, trace, Thresholds(0, SOUND_WEIGHT, warning, tick))
    guesses = first_errors(table, targets, outputs, calibration, refuted)
    groups = validation_groups(table, domain)
    f1s = [np.mean([guesses.f1(group, guess) for group in groups]) for guess in GUESS_THRESHOLDS]
    guess = GUESS_THRESHOLDS[np.convolve(f1s, np.ones(SMOOTHING), "same").argmax()]
    return Calibration(step, trace, Thresholds(round(float(guess), 3), SOUND_WEIGHT, warning, tick))


def calibrate_thinking(
    table: Table, targets: Targets, outputs: Floats, maths: Calibration, refuted: Mask, reads_words: bool
) -> Calibration:
    """Only its outcomes are known. So its steps are scored as in maths, and none is named or warned of."""
    wrong = maths.step.chance(outputs)
    is_open = thinking_traces(table) & ~table.steps.any(refuted)
    is_right = table.right_answers()
    inputs = [log_errors(table, wrong, None), log_hesitation(table) * reads_words]
    weights = fit_logistic(inputs, 1.0 * (is_open & is_right), 1.0 * (is_open & ~is_right))
    long_solutions = validation_weights(table, targets, "maths") * (table.steps.lengths >= LONG_SOLUTION)
    tick = tick_threshold(table, targets, 1 - wrong, long_solutions, refuted)
    thresholds = Thresholds(guess=1, soundWeight=0, warning=0, tick=tick)
    return Calibration(maths.step, TraceLine(None, *weights), thresholds)


def thinking_traces(table: Table) -> Mask:
    return table.of_strata("thinking") & table.of_domain("thinking")


def first_errors(
    table: Table, targets: Targets, outputs: Floats, calibration: Calibration, refuted: Mask
) -> FirstErrors:
    """As in core/verdict: the first flagged step, else the likeliest first error if likely enough."""
    steps = table.steps
    wrong = calibration.step.chance(outputs)
    sound = calibration.trace.chance(table, wrong)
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
        members = np.flatnonzero(table.of_strata(stratum) & ~table.of_domain(None))
        problem = np.unique(lots[members], return_inverse=True)[1]
        mean_lengths = np.bincount(problem, lengths[members]) / np.bincount(problem)
        for part in np.array_split(members[np.argsort(mean_lengths[problem], kind="stable")], parts):
            groups.append(np.isin(np.arange(len(lots)), part) & in_paragraphs(table, domain))
    return groups


def in_paragraphs(table: Table, domain: str) -> Mask:
    return table.steps.sum(table.column("layout.length")) >= PARAGRAPH[domain] * table.steps.lengths


def validation_weights(table: Table, targets: Targets, domain: str) -> Floats:
    weights = np.zeros(len(table.traces))
    for stratum, parts in VALIDATION[domain].items():
        members = table.of_strata(stratum)
        weights[members] = parts * targets.weights[members] / targets.weights[members].sum()
    return weights


def tick_threshold(table: Table, targets: Targets, scores: Floats, weights: Floats, refuted: Mask) -> float:
    """The lowest at which few enough first errors get a tick."""
    errors = table.steps.spread(weights) * targets.first
    earning = np.where(refuted | table.neutral(), 0, scores)
    order = np.argsort(-earning)
    last = np.searchsorted(np.cumsum(errors[order]), MAX_ERRORS_TICKED * errors.sum())
    return round(float(earning[order[last]]), 3)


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
