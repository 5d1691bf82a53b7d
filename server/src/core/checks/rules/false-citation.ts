import { counted } from '../../../protocol/figures';
import type { Finding } from '../../trace/finding';
import { backgroundOf, passagesOf, sentenceSteps } from '../../trace/passages';
import type { Check, Rule } from '../report/check';

const rule: Rule = {
  id: 'false-citation',
  title: 'Cites a passage that does not exist',
  severity: 'error',
  summary: 'The answer cites a passage by a number that no passage has.',
  example: {
    problem: 'When did the bridge open?',
    passages: ['The bridge opened in 1932.', 'It carries eight lanes.'],
    steps: ['The bridge opened in 1932 [7].'],
  },
};

const CITATION =
  /(?:[[【](?:\^|(?:doc(?:ument)?|passage|source)[ :]{0,2})?|\((?:passage|source) )(\d\d?(?:(?:, ?|[–-])\d\d?)*)(?:[\]】]|(?<=\([^[]{1,30})\))(?!\()/gi;
const CODE_OR_MATHS =
  /```[^]*?(?:```|$)|`[^`\n]*`|\$\$[^]*?\$\$|\$[^\s$\d][^$\n]*\$|\\\([^]*?\\\)|^(?: {4}|\t).*/gm;
/** What comes before a list, an interval or an index. */
const BEFORE_DATA =
  /(?:[=∈(+<>]|(?<!\*)\*|(?<!(?:source|reference|citation)s?\**):|\b(?:range|interval|array|list|vector|set|shape|values?|returns?|outputs?|prints?|gives?|is|are|of|becomes?))\s*$|(?:\b\w\w?|[_\d]\w*|\.\w+)$/i;
const ENDS_A_CLAUSE = /^(?:[.,;:!?)[]|\s*$)/;
const LABEL =
  /\[\^?(\d\d?(?:(?:, ?|[–-])\d\d?)*)\]|\b(?:doc(?:ument)?|passage|source|context|result|chunk|ref(?:erence)?|(?:\w+_)?id|index)\W{0,4}(\d\d?)\b/gi;

export const falseCitation: Check = {
  rule,
  run(subject) {
    const sentences = sentenceSteps(subject).filter((step) => subject.steps[step]?.text.match(CITATION));
    if (sentences.length === 0) return { findings: [], signals: [] };
    const passages = passagesOf(subject);
    const given = [...passages, ...backgroundOf(subject)];
    const labels = new Set(
      given.flatMap(({ text }) => [...text.matchAll(LABEL)].flatMap(([, a, b]) => numbersIn(a ?? b))),
    );
    for (const { citedAs } of passages) if (citedAs !== undefined) labels.add(citedAs);
    // One text may hold all the documents.
    const count =
      passages.length === 1 ? (passages[0]?.text.trim().split(/\n\s*\n/).length ?? 1) : passages.length;
    const findings = sentences.flatMap((step) => {
      const text = (subject.steps[step]?.text ?? '').replace(CODE_OR_MATHS, (code) =>
        ' '.repeat(code.length),
      );
      return [...text.matchAll(CITATION)].flatMap(({ 0: written, 1: list, index }): Finding | [] => {
        const missing = numbersIn(list).find((number) => number > count && !labels.has(number));
        const span = { start: index, end: index + written.length };
        if (missing === undefined || isData(text.slice(0, index), text.slice(span.end))) return [];
        return {
          rule: rule.id,
          severity: rule.severity,
          place: step,
          span,
          message: `There is no passage ${missing}: the model was given ${counted(passages.length, 'passage')}.`,
          directive: 'Number the passages in the prompt, and tell the model to cite only those numbers.',
          fix: null,
        };
      });
    });
    return { findings, signals: [] };
  },
};

function isData(before: string, after: string): boolean {
  // In a row of citations, the first decides.
  const lead = before.slice(-200).replace(/(?:\[[\d, ]+\])+$/, '');
  const isAttached = /\p{L}$/u.test(lead);
  return (BEFORE_DATA.test(lead) && !/\b\d{3,}$/.test(lead)) || (isAttached && !ENDS_A_CLAUSE.test(after));
}

function numbersIn(list = ''): number[] {
  return list.split(/\D+/).map(Number);
}
