import type { Check } from '../check';

export const unreadMaths: Check = {
  rule: null,
  run: ({ maths }) => ({
    findings: [],
    signals: maths.flatMap(({ unread }, step) =>
      unread > 0
        ? [
            {
              name: 'unread-maths',
              step,
              span: null,
              detail: 'Some of the maths here could not be read, so it was not checked.',
            },
          ]
        : [],
    ),
  }),
};
