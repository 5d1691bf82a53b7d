import { slicePassage, sourceSpan } from '../../core/text/passage';
import { gradeOf, type Draft } from '../draft';
import type { JsonFormat } from '../format';
import { problemIn, referenceIn } from '../home-made/guess-fields';
import { fieldsOf, passageOf, passagesOf, textOf, type Value } from '../tree/value';
import { Unreadable } from '../unreadable';
import { joinedOutputParts } from './promptfoo';

/** promptfoo's CSV: the test's variables, then a column named `[provider] prompt` for each prompt. */
export const promptfooTable: JsonFormat = {
  read: (row, { table, index: test }) => {
    const cells = fieldsOf(row);
    const outputs = cells.flatMap(([name, cell], position) => {
      const provider = table && PROVIDER.exec(name)?.[1];
      return provider ? { provider, cell, position, status: cells[position + 1]?.[1] } : [];
    });
    if (outputs.length === 0) return null;
    const vars: Value = {
      type: 'object',
      span: row.span,
      fields: new Map(cells.slice(0, outputs[0]?.position)),
    };
    const drafts = outputs.flatMap(({ provider, cell, status }, column): Draft[] => {
      const text = passageOf(cell);
      // Older versions put the status in front of the output instead of in the next column.
      const prefix = STATUS_PREFIX.exec(text?.text ?? '');
      const verdict = prefix?.[1] ?? textOf(status);
      if (!text || verdict === 'ERROR') return [];
      return [
        {
          id: `${test}.${column}`,
          problem: passageOf(problemIn(vars)),
          parts: joinedOutputParts(
            slicePassage(text, { start: prefix?.[0].length ?? 0, end: text.text.length }),
          ),
          references: passagesOf(referenceIn(vars)),
          model: provider,
          // A test without assertions passes too, so only a failure says anything.
          grade: gradeOf(
            verdict === 'FAIL' ? false : undefined,
            prefix ? { span: sourceSpan(text, { start: 0, end: prefix[0].length }) } : status,
          ),
        },
      ];
    });
    if (drafts.length === 0) throw new Unreadable('This test has no output from the model.');
    return drafts;
  },
};

const PROVIDER = /^\[([^\]]+)\] /;
const STATUS_PREFIX = /^\[(PASS|FAIL|ERROR)\] (?:\([\d.]+\) )?/;
