import type { Command } from 'commander';
import { entryFor } from '../../../models/onnx/installation';
import type * as McpServer from '../../mcp/mcp-server';

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('serve coding agents over the Model Context Protocol')
    .argument('[folder]', 'the only folder that is read', '.')
    .option('--stdio', 'talk over standard input and output (the default)')
    .action(async (folder: string) => {
      const { serve } = (await import(entryFor('adapters/mcp/mcp-server').file)) as typeof McpServer;
      serve(folder);
    });
}
