"""Prints test/fixtures/labels/sklearn.json: cases, with what scikit-learn makes of them."""

import json
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.calibration import _sigmoid_calibration, calibration_curve
from sklearn.metrics import brier_score_loss, recall_score, roc_auc_score

BINS = 10


def measured(
    name: str, scores: NDArray[np.float64], sound: NDArray[np.bool_]
) -> dict[str, Any]:
    observed, predicted = calibration_curve(sound, scores, n_bins=BINS)
    # scikit-learn gives no counts, but with only one item marked, a bin's share is one over its count.
    shares = [
        calibration_curve(np.arange(len(scores)) == one, scores, n_bins=BINS)[0]
        for one in range(len(scores))
    ]
    counts = np.rint(1 / np.max(shares, axis=0))
    within = np.clip(scores, 1e-6, 1 - 1e-6)
    slope, intercept = _sigmoid_calibration(
        np.log(within / (1 - within)), sound.astype(int)
    )
    return {
        "name": name,
        "scores": scores.tolist(),
        "sound": sound.astype(int).tolist(),
        "auc": roc_auc_score(sound, scores),
        "brier": brier_score_loss(sound, scores),
        "ece": float(np.average(np.abs(observed - predicted), weights=counts)),
        "observed": observed.tolist(),
        "predicted": predicted.tolist(),
        "curve": {"slope": -float(slope), "intercept": -float(intercept)},
    }


def first_errors(random: np.random.Generator, count: int) -> dict[str, Any]:
    """ProcessBench's F1 is the harmonic mean of two recalls, with -1 for a clean trace."""
    truth = np.where(random.random(count) < 0.4, -1, random.integers(0, 4, count))
    guess = np.where(random.random(count) < 0.6, truth, random.integers(-1, 4, count))
    on_errors = recall_score(truth, guess, labels=range(4), average="micro")
    on_clean = recall_score(truth, guess, labels=[-1], average="micro")
    f1 = 200 * on_errors * on_clean / (on_errors + on_clean)
    return {"truth": truth.tolist(), "guess": guess.tolist(), "f1": f1}


def main() -> None:
    random = np.random.default_rng(1)
    spread = random.random(80).round(3)
    skewed = random.beta(6, 1, 120).round(3)
    edges = random.integers(0, 11, 80) / 10
    parted = np.array([0.05, 0.25, 0.35, 0.65, 0.85, 0.95])
    predictions = [
        measured("calibrated", spread, random.random(80) < spread),
        measured(
            "overconfident, with few wrong", skewed, random.random(120) < skewed**2
        ),
        measured(
            "tied, and on the edges of bins",
            edges,
            random.random(80) < 0.2 + 0.6 * edges,
        ),
        measured("parted cleanly", parted, parted > 0.5),
        measured("upside down", spread, random.random(80) > spread),
    ]
    recorded = {
        "version": sklearn.__version__,
        "predictions": predictions,
        "firstErrors": [first_errors(random, count) for count in (20, 90)],
    }
    print(json.dumps(recorded))


if __name__ == "__main__":
    main()
