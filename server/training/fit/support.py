"""python -m fit.support WORK_FOLDER MODEL_FOLDER: the head that scores a sentence against its passages."""

import json
import sys
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import lightgbm
import numpy as np
from onnx import helper, numpy_helper
from scipy.special import expit, logit
from scipy.stats import binom

from .boosting import boost, predict
from .export import save, trees_node
from .lines import fit_line
from .table import Floats, Mask, Matrix
from .validation import auc

MANIFEST_VERSION = 1
FOLDS = 5
TREES = 400
TREE_SETTINGS = {
    "learning_rate": 0.03,
    "max_depth": 6,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "extra_trees": True,
}
RIDGE = 100
NEWTON_STEPS = 10
# Whole claims, by a stricter standard. They teach the order of sentences, not how many are unsupported.
CLAIMS, CLAIMS_WEIGHT = "claim", 0.3
# More of these never makes a sentence look better, and more of the others never worse.
AGAINST = (
    "unseen",
    "unusual",
    "surprise",
    "rar",
    "astray",
    "apart",
    "reply",
    "neighbours",
    "newPairs",
    "conflict",
)
FOR = ("cover", "run", "claimsNothing")
PRECISION = 0.6
# The strong models' few cases speak against a threshold if so few right ones would be rarer than this.
CHANCE_OF_SO_FEW = 0.15
# With a margin under the 12% that the docs promise, since this is measured on a few hundred sentences.
TICKED_UNSUPPORTED = 0.09
# As in core/verdict/limits.ts.
REFUTED_SCORE = 0.4


@dataclass(frozen=True)
class Head:
    """Trees and a line, each half of the log-odds. The line is the steadier on so few labels."""

    trees: lightgbm.Booster
    weights: Floats
    bias: float

    def outputs(self, features: Matrix) -> Floats:
        return predict(self.trees, features) + np.log1p(features) @ self.weights + self.bias


def main(work_folder: Path, model_folder: Path) -> None:
    table = json.loads((work_folder / "support.json").read_text())
    rows = table["rows"]
    names = list(rows[0]["features"])
    features = np.array([[row["features"][name] for name in names] for row in rows], dtype=np.float32)
    tasks, answers, bad, strong, refuted = (
        np.array([row[key] for row in rows])
        for key in ("task", "answer", "isUnsupported", "isStrong", "isRefuted")
    )
    claims = tasks == CLAIMS
    folds = np.array([zlib.crc32(row["document"].encode()) % FOLDS for row in rows])
    held_out = np.zeros(len(rows))
    for fold in range(FOLDS):
        rest = folds != fold
        held_out[~rest] = fit_head(features[rest], bad[rest], claims[rest], names).outputs(features[~rest])

    step = fit_line(held_out, (bad & ~claims) * 1.0, (~bad & ~claims) * 1.0)
    scores = 1 - expit(step.slope * held_out + step.intercept)
    shown = np.where(refuted, np.minimum(scores, REFUTED_SCORE), scores)
    answer_of = np.unique(answers[~claims], return_inverse=True)[1]
    all_sound = np.exp(np.bincount(answer_of, np.log(scores[~claims])))
    is_faulty = np.bincount(answer_of, bad[~claims]) > 0
    manifest = {
        "version": MANIFEST_VERSION,
        "features": names,
        "step": asdict(step),
        "trace": asdict(fit_line(logit(all_sound), ~is_faulty * 1.0, is_faulty * 1.0)),
        "warning": warning_threshold(*(each[~claims] for each in (scores, bad, strong, refuted))),
        "tick": round(float(np.quantile(shown[bad & ~claims], 1 - TICKED_UNSUPPORTED)), 3),
        "validation": {
            str(task): round(auc(-shown, (bad & (tasks == task)) * 1.0, (~bad & (tasks == task)) * 1.0), 3)
            for task in sorted(set(tasks))
        },
    }
    print({key: value for key, value in manifest.items() if key != "features"}, flush=True)
    export_head(fit_head(features, bad, claims, names), model_folder / "support.onnx")
    (model_folder / "support.json").write_text(json.dumps(manifest | table["vocabulary"]) + "\n")
    (model_folder / "support-blind.json").write_text(json.dumps(fit_blind(rows, bad, claims)) + "\n")


def fit_blind(rows: list[dict], bad: Mask, claims: Mask) -> dict:
    """The baseline, which sees only a sentence's position and lengths."""
    counts = np.array([list(row["blind"].values()) for row in rows])
    weights, bias, _ = fit_logistic(np.log1p(counts), bad, claims, np.where(claims, CLAIMS_WEIGHT, 1.0))
    by_name = dict(zip(rows[0]["blind"], weights.round(4).tolist(), strict=True))
    return {"weights": by_name, "bias": round(bias, 4)}


def fit_head(features: Matrix, bad: Mask, claims: Mask, names: list[str]) -> Head:
    weight = np.where(claims, CLAIMS_WEIGHT, 1.0)
    weights, bias, claims_bias = fit_logistic(np.log1p(features), bad, claims, weight)
    prior = float(logit(bad[~claims].mean()))

    def loss(outputs: Floats) -> tuple[Floats, Floats]:
        chance = expit(2 * outputs + prior + claims * claims_bias)
        return 2 * weight * (chance - bad), 4 * weight * chance * (1 - chance)

    directions = [int(name.startswith(AGAINST)) - int(name.startswith(FOR)) for name in names]
    trees = boost(features, loss, TREES, monotone_constraints=directions, lambda_l2=40, **TREE_SETTINGS)
    return Head(trees, weights / 2, (bias + prior) / 2)


def fit_logistic(features: Matrix, bad: Mask, claims: Mask, weight: Floats) -> tuple[Floats, float, float]:
    """Ridge regression on standardised features. Returns the weights, the bias, and what claims add to it."""
    centre, spread = features.mean(axis=0), features.std(axis=0) + 1e-6
    design = np.column_stack([(features - centre) / spread, np.ones(len(bad)), claims])
    penalty = np.append(np.full(features.shape[1], RIDGE), [1e-6, 1e-6])
    fitted = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = expit(design @ fitted)
        curvature = (design.T * (weight * chance * (1 - chance))) @ design + np.diag(penalty)
        fitted -= np.linalg.solve(curvature, design.T @ (weight * (chance - bad)) + penalty * fitted)
    weights = fitted[:-2] / spread
    return weights, float(fitted[-2] - centre @ weights), float(fitted[-1])


def warning_threshold(scores: Floats, bad: Mask, strong: Mask, refuted: Mask) -> float:
    """The highest with warnings right 3 times in 5, on the strong models too as far as their cases tell."""

    def holds(threshold: float) -> bool:
        warned = refuted | (scores < threshold)
        chance = binom.cdf((warned & strong & bad).sum(), (warned & strong).sum(), PRECISION)
        return bool(bad[warned].sum() >= PRECISION * warned.sum() and chance >= CHANCE_OF_SO_FEW)

    # Above this, the score itself says that a warning would be wrong too often.
    highest = round(100 * (1 - PRECISION))
    return max((each / 100 for each in range(highest + 1) if holds(each / 100)), default=0.0)


def export_head(head: Head, file: Path) -> None:
    constants = {"one": np.ones(1), "weights": head.weights[:, None], "bias": np.array([head.bias])}
    nodes = [
        trees_node(head.trees, list(range(len(head.weights))), "trees"),
        *(
            helper.make_node("Constant", [], [name], value=numpy_helper.from_array(value.astype(np.float32)))
            for name, value in constants.items()
        ),
        helper.make_node("Add", ["features", "one"], ["shifted"]),
        helper.make_node("Log", ["shifted"], ["logs"]),
        helper.make_node("Gemm", ["logs", "weights", "bias"], ["line"]),
        helper.make_node("Add", ["trees", "line"], ["wrong"]),
    ]
    save(nodes, len(head.weights), file)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
