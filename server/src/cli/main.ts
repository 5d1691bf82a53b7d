#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { description, version } from '../../../package.json';
import { reasonOf } from '../runtime/reason';
import { addCalibrate } from './commands/calibrate';
import { addCheck } from './commands/check';
import { addCompare } from './commands/compare';
import { addCritique } from './commands/critique';
import { addEval } from './commands/eval';
import { addLabels } from './commands/labels';
import { addLsp } from './commands/lsp';
import { addRank } from './commands/rank';
import { EXIT, stopWhenOutputCloses, tell } from './output';

const commands = [addCheck, addCritique, addCompare, addRank, addEval, addCalibrate, addLabels, addLsp];

async function main(): Promise<void> {
  stopWhenOutputCloses();
  const program = new Command('steplint')
    .description(description)
    .version(version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const addCommand of commands) addCommand(program);
  await program.parseAsync();
}

main().catch((error: unknown) => {
  const isAlreadyTold = error instanceof CommanderError;
  if (!isAlreadyTold) tell(`steplint: ${reasonOf(error)}`);
  process.exitCode = isAlreadyTold && error.exitCode === 0 ? EXIT.clean : EXIT.incomplete;
});
