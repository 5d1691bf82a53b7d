import type { Check } from '../report/check';
import { resultOf } from '../report/report';

const DETAIL = 'Some of the maths here could not be read, so it was not checked.';

export const unreadMaths: Check = {
  rule: null,
  run: ({ maths }) =>
    resultOf(
      maths.map(({ unread }, step) =>
        unread > 0 ? { name: 'unread-maths', step, span: null, detail: DETAIL } : null,
      ),
    ),
};
