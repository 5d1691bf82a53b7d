"""What each kind of feature and data adds, on held-out problems: python -m fit.ablations WORK_FOLDER"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from .calibration import calibrate_all
from .hazard import held_out_outputs
from .table import read_table
from .targets import targets_of
from .validation import figures

# Fewer than the shipped model has, so that the whole table takes minutes.
TREES = 150
CHECKS = r"^check\.|verified"
MEASURES = ("maths F1", "maths AUC", "same-prefix", "science AUC")

# What is left out: a pattern for features, and strata.
ABLATIONS: dict[str, tuple[str | None, tuple[str, ...]]] = {
    "Nothing": (None, ()),
    "All checks": (CHECKS, ()),
    "The checks' signals, but not their proofs": (r"signal:|verified", ()),
    "Number flow and novelty": (r"^(number|new)", ()),
    "Word cues": (r"^cue\.", ()),
    "Solutions with only an outcome": (None, ("outcome-math", "outcome-gsm8k")),
    "PRM800K's branches": (None, ("branches",)),
}


def main(work_folder: Path) -> None:
    table = read_table(work_folder)
    targets = targets_of(table)
    print("| Left out |", " | ".join(MEASURES), "|")
    for name, (pattern, strata) in ABLATIONS.items():
        columns = np.flatnonzero([not (pattern and re.search(pattern, each)) for each in table.names])
        kept = replace(targets, weights=targets.weights * ~table.of_strata(*strata))
        outputs = held_out_outputs(table, kept, columns, TREES)
        refuted = table.refuted() & (pattern != CHECKS)
        calibrations = calibrate_all(table, targets, outputs, refuted)
        results = figures(table, targets, outputs, calibrations, refuted)
        print(f"| {name} |", " | ".join(str(results[measure]) for measure in MEASURES), "|", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
