"""Turns every kind of supervision into one target: for each step, the chance that it is the first error."""

from dataclasses import dataclass

import numpy as np

from .boosting import boost, predict
from .table import Floats, Mask, Matrix, Segments, Table, Trace

# Answers were graded automatically, so a few "wrong" ones end a sound trace.
MISGRADED = 0.03
# The chance that a proof is right about a trace that ends in the right answer.
PROOF_BEHIND_RIGHT_ANSWER = 0.7
LOCATOR_TREES = 200
NO_HINT = -99

# How much an example of each stratum counts, and the share of that weight that goes to traces with an error.
# The sets' own shares run from 5% to 80% and say how they were sampled; None keeps a set's own.
MIX: dict[str, tuple[float, float | None]] = {
    "teacher-math": (1.5, 0.6),
    "teacher-gsm8k": (1.0, 0.5),
    "outcome-math": (1.0, 0.6),
    "outcome-gsm8k": (0.6, 0.5),
    "human-gsm8k": (1.0, 0.5),
    "human-math": (1.5, 0.6),
    "model-labelled": (1.0, 0.5),
    "prm800k": (0.5, 0.5),
    "thinking": (1.0, None),
    "science": (1.0, None),
    "arithmetic": (1.0, None),
    "unfinished": (1.0, None),
    "branches": (0.7, None),
}


@dataclass(frozen=True)
class Targets:
    # For each step, the chance that it is the first error, and that no step before it is.
    first: Floats
    reached: Floats
    # For each trace, the chance that it has an error, and its weight.
    flawed: Floats
    weights: Floats


def targets_of(table: Table) -> Targets:
    refuted = table.refuted()
    steps = table.steps
    first = np.concatenate(
        [
            given_target(trace, refuted[start : start + trace["rows"]])
            for trace, start in zip(table.traces, steps.starts, strict=True)
        ]
    )
    unplaced = np.array([is_unplaced(trace) for trace in table.traces])
    first = np.where(steps.spread(unplaced), (1 - MISGRADED) * locate(table, first, unplaced), first)
    flawed = steps.sum(first)
    reached = np.clip(1 - steps.sum_before(first), 0, 1)
    return Targets(first, reached, flawed, mixed_weights(table, flawed))


def is_unplaced(trace: Trace) -> bool:
    """Whether all that is known is that the answer is wrong."""
    teacher_doubts = min(trace["teacher"] or [1]) < 0.8
    return trace["isAnswerRight"] is False and trace["firstError"] is None and not teacher_doubts


def given_target(trace: Trace, refuted: Mask) -> Floats:
    first = np.zeros(trace["rows"])
    if trace["firstError"] is not None:
        if trace["firstError"] >= 0:
            first[min(trace["firstError"], trace["rows"] - 1)] = 1
    elif trace["teacher"] is not None:
        scores = np.array(trace["teacher"])
        first = (1 - scores) * np.cumprod(np.r_[1, scores[:-1]])
        if trace["isAnswerRight"] is False:
            first /= first.sum() + MISGRADED * (1 - first.sum())
    elif refuted.any():
        first[refuted.argmax()] = PROOF_BEHIND_RIGHT_ANSWER
    return first


def locate(table: Table, first: Floats, unplaced: Mask) -> Floats:
    """Where each trace goes wrong if it does, learnt from the wrong answers whose error has been placed.

    The locator also sees the hints, which compare a trace with right solutions of its problem.
    """
    steps = table.steps
    wrong = np.array([trace["isAnswerRight"] is False for trace in table.traces])
    placed = wrong & ~unplaced & (steps.sum(first) > 0) & table.of_domain("maths")
    features = np.hstack([table.features, hints_of(table)])
    rows = steps.spread(placed)
    runs = Segments(steps.lengths[placed])
    truth = first[rows] / runs.spread(runs.sum(first[rows]))

    def loss(outputs: Floats) -> tuple[Floats, Floats]:
        chances = runs.softmax(outputs)
        return chances - truth, chances * (1 - chances)

    locator = boost(features[rows], loss, LOCATOR_TREES, num_leaves=12, feature_fraction=0.3)
    outputs = np.zeros(len(first))
    outputs[steps.spread(unplaced)] = predict(locator, features[steps.spread(unplaced)])
    return steps.softmax(outputs)


def hints_of(table: Table) -> Matrix:
    width = max(len(trace["hints"][0]) for trace in table.traces if trace["hints"])
    blocks = [trace["hints"] or np.full((trace["rows"], width), NO_HINT) for trace in table.traces]
    return np.concatenate(blocks, dtype=np.float32)


def mixed_weights(table: Table, flawed: Floats) -> Floats:
    weights = np.zeros(len(flawed))
    for stratum, (weight, share) in MIX.items():
        members = table.of_strata(stratum) & ~table.of_domain(None)
        weights[members] = weight
        if share is not None:
            is_flawed = flawed[members] > 0.5
            own = is_flawed.mean()
            weights[members] *= np.where(is_flawed, share / own, (1 - share) / (1 - own))
    return weights
