import type { Command } from 'commander';
import { addScorerOptions, scorerOptionsOf, type ScorerFlags } from '../options/scorer';

export function addLsp(program: Command): void {
  const command = program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'talk over standard input and output (the default)')
    .option('--clientProcessId <pid>', 'stop when this process ends');
  addScorerOptions(command).action(async (flags: ScorerFlags) => {
    const { startServer } = await import('../../lsp/server');
    startServer(scorerOptionsOf(flags));
  });
}
