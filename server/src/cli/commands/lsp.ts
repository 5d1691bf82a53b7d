import type { Command } from 'commander';

export function addLsp(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .requiredOption('--stdio', 'talk over standard input and output')
    .option('--clientProcessId <pid>', 'stop when this process ends')
    .action(async () => {
      // Loaded here, so that the other commands start without it.
      const { startServer } = await import('../../lsp/server');
      startServer();
    });
}
