import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Library from '../../server/src/adapters/library/index';

/** The engine as it ships, with its model already loaded. */
export async function warmEngine(dist: string): Promise<Library.Engine> {
  const { Engine } = createRequire(__filename)(path.join(dist, 'index.js')) as typeof Library;
  const engine = new Engine();
  complete(await engine.checkText('Problem: What is 2 + 3?\n\n1. 2 + 3 = 5.\n'));
  return engine;
}

/** A check that failed is not timed as if it had worked. */
export function complete(report: Library.Report | null): Library.Report {
  if (report?.problems.length === 0) return report;
  throw new Error(`The check failed: ${report?.problems[0]?.message ?? 'it was dropped.'}`);
}
