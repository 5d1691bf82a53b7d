import type { Finding } from '../../trace/finding';
import { hasSucceeded, type MadeCall } from './made-calls';

/** A call that is bad in form is an error only if it cost the run something: it did not work, and was never made good. */
export function byItsCost(finding: Finding, made: MadeCall, mended: MadeCall | undefined): Finding {
  const asInfo = (reason: string): Finding => ({
    ...finding,
    severity: 'info',
    message: `${finding.message} ${reason}`,
  });
  if (hasSucceeded(made)) return asInfo('Its result reports no failure.');
  return mended ? asInfo(`Step ${mended.step + 1} makes it good.`) : finding;
}
