/** One of a multiple-choice problem's options. */
export interface Option {
  /** In upper case. */
  readonly letter: string;
  readonly text: string;
}

const LABEL = /(?<=^|\s)(?:\\text(?:bf|rm)? ?\{ ?|\*\*)?(?:\(([A-Ja-j])\)|([A-J])[).:](?=[\s*}]))(?: ?\}|\*\*)?/g;

/** The options of a problem, which must be lettered from A without a gap. Empty if it has none. */
export function readOptions(problem: string): Option[] {
  let run: RegExpExecArray[] = [];
  let best = run;
  for (const label of problem.matchAll(LABEL)) {
    const rank = letterOf(label).charCodeAt(0) - 'A'.charCodeAt(0);
    if (rank === 0) run = [label];
    else if (rank === run.length) run.push(label);
    if (run.length >= 2) best = run;
  }
  return best.map((label, index) => {
    const rest = problem.slice(label.index + label[0].length, best[index + 1]?.index).trim();
    return { letter: letterOf(label), text: (rest.split('\n', 1)[0] ?? '').trim() };
  });
}

function letterOf(label: RegExpExecArray): string {
  return (label[1] ?? label[2] ?? '').toUpperCase();
}
