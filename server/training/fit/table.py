"""The feature table: one row for each step, with the steps of a trace next to each other."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
T = TypeVar("T", bound=np.generic)


class Trace(TypedDict):
    """See prepare/example.ts."""

    id: str
    stratum: str
    lot: float
    domain: str | None
    rows: int
    neutral: list[bool]
    firstError: int | None
    isAnswerRight: bool | None
    teacher: list[float] | None
    branchPoint: str | None
    hints: list[list[float]]


class Segments:
    """Arithmetic within consecutive runs of rows."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self.starts = np.cumsum(lengths) - lengths

    def spread(self, values: NDArray[T]) -> NDArray[T]:
        return np.repeat(values, self.lengths)

    def sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)

    def max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)

    def sum_before(self, values: Floats) -> Floats:
        before: Floats = np.cumsum(values) - values
        before -= self.spread(before[self.starts])
        return before

    def any(self, holds: Mask) -> Mask:
        return np.logical_or.reduceat(holds, self.starts)

    def softmax(self, values: Floats) -> Floats:
        powers: Floats = np.exp(values - self.spread(self.max(values)))
        return powers / self.spread(self.sum(powers))

    def rank(self, values: Floats) -> Ints:
        """0 for the largest value of each run, 1 for the next, and so on. Ties go to the earlier row."""
        order = np.lexsort((-values, self.spread(self.starts)))
        ranks = np.empty(len(values), dtype=np.int64)
        ranks[order] = np.arange(len(values)) - self.spread(self.starts)
        return ranks


@dataclass(frozen=True)
class Table:
    names: list[str]
    features: Matrix
    traces: list[Trace]
    steps: Segments

    def of_strata(self, *strata: str) -> Mask:
        return np.array([trace["stratum"] in strata for trace in self.traces])

    def of_domain(self, domain: str | None) -> Mask:
        return np.array([trace["domain"] == domain for trace in self.traces])

    def folds(self, count: int) -> Ints:
        """Each trace's fold. A problem lies in one fold only."""
        return np.array([int(trace["lot"] * count) for trace in self.traces])

    def column(self, name: str) -> Floats:
        return self.features[:, self.names.index(name)].astype(np.float64)

    def right_answers(self) -> Mask:
        return np.array([trace["isAnswerRight"] is True for trace in self.traces])

    def neutral(self) -> Mask:
        """The steps that claim nothing, and so get no tick."""
        return np.concatenate([trace["neutral"] for trace in self.traces])

    def refuted(self) -> Mask:
        """The steps that a check proved wrong."""
        return self.column("check.error") > 0


def read_table(folder: Path) -> Table:
    names = json.loads((folder / "features.json").read_text())
    with (folder / "traces.jsonl").open() as lines:
        traces = [json.loads(line) for line in lines]
    features = np.fromfile(folder / "features.f32", dtype=np.float32).reshape(-1, len(names))
    return Table(names, features, traces, Segments(np.array([trace["rows"] for trace in traces])))
