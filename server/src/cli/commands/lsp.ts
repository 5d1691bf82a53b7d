import type { Command } from 'commander';

export function addLsp(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'talk over standard input and output (the default)')
    .option('--clientProcessId <pid>', 'stop when this process ends')
    .action(async () => {
      const { startServer } = await import('../../lsp/server');
      startServer();
    });
}
