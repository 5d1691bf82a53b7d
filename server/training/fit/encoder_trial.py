"""Would a fine-tuned text encoder improve the model? python -m fit.encoder_trial WORK_FOLDER

Needs torch and transformers besides requirements.txt. It trains on the PRM800K branches of two folds, and
adds its output to the trees' on the third. Picking the best weight there flatters the encoder.
"""

import json
import random
import sys
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from .calibration import calibrate, first_errors
from .hazard import FOLDS, TREES, held_out_outputs
from .table import read_table
from .targets import targets_of
from .validation import same_prefix

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 96
EPOCHS = 1
LEARNING_RATE = 5e-5
# Reading whole solutions is the slow part, so F1 is measured on one in this many.
SOLUTION_STRIDE = 2
WEIGHTS = (0, 0.1, 0.25, 0.5, 1)

Example: TypeAlias = dict[str, Any]


class Encoder:
    """Reads a step after as much of the text before it as fits."""

    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL, truncation_side="left")
        self.network = AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=1)

    def outputs(self, steps: list[tuple[Example, int]]) -> torch.Tensor:
        before = [" ".join([example["problem"], *example["steps"][:step]]) for example, step in steps]
        own = [example["steps"][step] for example, step in steps]
        batch = self.tokenizer(
            before, own, truncation=True, max_length=MAX_TOKENS, padding=True, return_tensors="pt"
        )
        logits: torch.Tensor = self.network(**batch).logits
        return logits[:, 0]

    def train(self, points: list[list[Example]]) -> None:
        """Learns to give each wrong branch a higher output than its right siblings."""
        optimiser = torch.optim.AdamW(self.network.parameters(), LEARNING_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, LEARNING_RATE, EPOCHS * len(points), pct_start=0.1
        )
        self.network.train()
        for _ in range(EPOCHS):
            for siblings in random.sample(points, len(points)):
                outputs = self.outputs([(example, len(example["steps"]) - 1) for example in siblings])
                wrong = torch.tensor([example["firstError"] >= 0 for example in siblings])
                optimiser.zero_grad()
                torch.nn.functional.softplus(outputs[~wrong][:, None] - outputs[wrong]).mean().backward()
                optimiser.step()
                schedule.step()
        self.network.eval()


def main(work_folder: Path) -> None:
    random.seed(1)
    torch.manual_seed(1)
    torch.set_num_threads(1)
    table = read_table(work_folder)
    with (work_folder / "checked.jsonl").open() as lines:
        examples = [json.loads(line) for line in lines]
    targets, refuted = targets_of(table), table.refuted()
    held_out = table.folds(FOLDS) == 0

    points: dict[str, list[Example]] = {}
    for example, is_held_out in zip(examples, held_out, strict=True):
        if example["branchPoint"] and not is_held_out:
            points.setdefault(example["branchPoint"], []).append(example)
    encoder = Encoder()
    encoder.train(list(points.values()))

    solutions = held_out & table.of_strata("teacher-math", "human-math")
    solutions &= np.arange(len(solutions)) % SOLUTION_STRIDE == 0
    branches = held_out & table.of_strata("branches")
    encoded = np.zeros(len(table.features))
    with torch.no_grad():
        for trace in np.flatnonzero(solutions | branches):
            example, start, rows = examples[trace], table.steps.starts[trace], table.steps.lengths[trace]
            last = len(example["steps"])
            encoded[start : start + rows] = encoder.outputs(
                [(example, step) for step in range(last - rows, last)]
            )
    encoded -= encoded[table.steps.spread(solutions)].mean()
    print(f"the encoder alone: same-prefix accuracy {same_prefix(table, targets, encoded, branches):.3f}")

    trees = held_out_outputs(table, targets, np.arange(len(table.names)), TREES)
    calibration = calibrate(table, targets, trees, "maths", refuted)
    for weight in WEIGHTS:
        outputs = trees + weight * encoded
        f1 = first_errors(table, targets, outputs, calibration, refuted).f1(
            solutions, calibration.thresholds.guess
        )
        accuracy = same_prefix(table, targets, np.where(refuted, np.inf, outputs), branches)
        print(f"weight {weight}: F1 {f1:.1f}, same-prefix accuracy {accuracy:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
