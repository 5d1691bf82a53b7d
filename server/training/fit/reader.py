"""Fits the reader's head, which corrects the built-in model: python -m fit.reader WORK_FOLDER MODEL_FOLDER"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from .table import Floats, Ints, Mask, Matrix, Segments, read_table
from .validation import auc

HEAD_VERSION = 1
FOLDS = 5
SURPRISE_PENALTY = 20.0
NEVER = 1e12
PROBE_PENALTIES = (1000.0, 2500.0, 6000.0)
MIN_REACHED = 0.02


@dataclass(frozen=True)
class Rows:
    """The steps that teach. Column 0 is a constant, 1 the built-in log-odds; then surprise, then states."""

    features: Matrix
    surprise_names: list[str]
    wrong: Floats
    weights: Floats
    folds: Ints
    # Numbers the sets of alternatives for one step; -1 for a step of a whole solution.
    points: Ints

    @property
    def probe_start(self) -> int:
        return 2 + len(self.surprise_names)


def read_rows(work_folder: Path, model_folder: Path) -> Rows:
    table = read_table(work_folder)
    held_out = np.load(work_folder / "held-out.npz")
    read = json.loads((work_folder / "reader.json").read_text())
    traces = np.array([trace["index"] for trace in read["traces"]])
    runs = Segments(np.array([trace["rows"] for trace in read["traces"]]))
    steps = runs.spread(table.steps.starts[traces] - runs.starts) + np.arange(runs.lengths.sum())
    line = json.loads((model_folder / "manifest.json").read_text())["builtin"]["domains"]["maths"]["step"]
    prior = line["slope"] * held_out["outputs"][steps] + line["intercept"]
    own = np.fromfile(work_folder / "reader.f32", dtype=np.float32).reshape(len(steps), -1)
    names = runs.spread(np.array([table.traces[trace]["branchPoint"] or "" for trace in traces]))
    reached = held_out["reached"][steps]
    kept = (
        (reached > MIN_REACHED) & ~held_out["refuted"][steps] & runs.spread(table.of_domain("maths")[traces])
    )
    return Rows(
        np.column_stack([np.ones(len(steps)), prior, own]).astype(np.float32)[kept],
        read["surprise"],
        held_out["first"][steps][kept] / reached[kept],
        (runs.spread(held_out["weights"][traces]) * reached)[kept],
        runs.spread(table.folds(FOLDS)[traces])[kept],
        np.unique(names, return_inverse=True)[1][kept] - 1,
    )


def fit(rows: Rows, taught: Mask, probe_penalty: float, surprise_penalty: float = SURPRISE_PENALTY) -> Floats:
    """Logistic regression. Of alternatives only the differences are learnt, as in hazard.py."""
    features, wrong, weights = rows.features[taught], rows.wrong[taught], rows.weights[taught]
    centre, scale = features.mean(0), features.std(0) + 1e-3
    centre[:2], scale[:2] = 0, 1
    features = (features - centre) / scale
    offsets = np.zeros(len(features))
    points = rows.points[taught]
    for point in np.unique(points[points >= 0]):
        siblings = points == point
        features[siblings] -= features[siblings].mean(0)
        offsets[siblings] = logit(np.clip(wrong[siblings].mean(), 0.01, 0.99))
    penalties = np.full(features.shape[1], probe_penalty)
    penalties[: rows.probe_start], penalties[:2] = surprise_penalty, 0
    # Scaled so that all weights have a like curvature, which the optimiser needs.
    stride = 1 / np.sqrt(penalties + 0.1 * weights.sum())

    def loss(scaled: Floats) -> tuple[float, Floats]:
        head = scaled * stride
        log_odds = features @ head.astype(np.float32) + offsets
        value = weights @ (np.logaddexp(0, log_odds) - wrong * log_odds) + penalties @ head**2 / 2
        slope = (weights * (expit(log_odds) - wrong)).astype(np.float32) @ features + penalties * head
        return float(value), slope * stride

    options = {"maxiter": 80, "ftol": 1e-6}
    head: Floats = minimize(loss, np.zeros(len(stride)), jac=True, method="L-BFGS-B", options=options).x
    head *= stride / scale
    head[0] -= head @ centre
    return head


def validate(rows: Rows, outputs: Floats) -> dict[str, float]:
    whole = rows.points < 0
    wrong, weights = rows.wrong[whole], rows.weights[whole]
    siblings = [rows.points == point for point in np.unique(rows.points[~whole])]
    mixed = [each for each in siblings if 0 < rows.wrong[each].mean() < 1]
    figures = {
        "loss": weights @ (np.logaddexp(0, outputs[whole]) - wrong * outputs[whole]) / weights.sum(),
        "AUC": auc(outputs[whole], weights * wrong, weights * (1 - wrong)),
        "same-prefix": np.mean(
            [auc(outputs[each], rows.wrong[each], 1 - rows.wrong[each]) for each in mixed]
        ),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}


def cross_validate(rows: Rows, probe_penalty: float) -> dict[str, float]:
    outputs = np.zeros(len(rows.wrong))
    for fold in range(FOLDS):
        unseen = rows.folds == fold
        outputs[unseen] = rows.features[unseen] @ fit(rows, ~unseen, probe_penalty)
    return validate(rows, outputs)


def main(work_folder: Path, model_folder: Path, is_dry_run: bool) -> None:
    rows = read_rows(work_folder, model_folder)
    trials = {penalty: cross_validate(rows, penalty) for penalty in PROBE_PENALTIES}
    print(trials)
    penalty = min(trials, key=lambda each: trials[each]["loss"])
    validation = {
        "built-in": validate(rows, rows.features[:, 1].astype(np.float64)),
        "with surprise": cross_validate(rows, NEVER),
        "with surprise and probe": trials[penalty],
    }
    print(len(rows.wrong), "steps", validation)
    if is_dry_run:
        return
    # The sample is mixed otherwise than the data that the built-in model was calibrated on. What the sample
    # alone would do to that calibration is taken out, so that the built-in thresholds still hold.
    every = rows.folds >= 0
    fitted = fit(rows, every, penalty) - fit(rows, every, NEVER, NEVER)
    fitted[1] += 1
    weights = [float(f"{weight:.5g}") for weight in fitted]
    head = {
        "version": HEAD_VERSION,
        "steps": len(rows.wrong),
        "validation": validation,
        "intercept": weights[0],
        "builtin": weights[1],
        "surprise": dict(zip(rows.surprise_names, weights[2:], strict=False)),
        "probe": weights[rows.probe_start :],
    }
    (model_folder / "reader.json").write_text(json.dumps(head) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--dry-run" in sys.argv)
