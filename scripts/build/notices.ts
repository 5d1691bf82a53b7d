import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
/** The MCP SDK has copies of other packages in its own files, each under such a comment and without its licence. */
const COPY = /^\/\/#region \S*\/(node_modules\/(?:@[^/]+\/)?[^/]+)\//gm;
const HOLDS_COPIES = /node_modules\/@modelcontextprotocol\//;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice|thirdpartynotices)/i;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

const OPENING = `steplint includes the packages below. The library in onnxruntime/ is Microsoft's ONNX Runtime (MIT,
Copyright (c) Microsoft Corporation), whose own components are listed at
https://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt. model/README.md credits the training data.`;

const manifestSchema = z.object({ name: z.string(), version: z.string(), license: z.string() });

/** The licence of every package that has a file among those bundled. */
export async function noticesFor(bundledFiles: readonly string[]): Promise<string> {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  for (const file of bundledFiles.filter((each) => HOLDS_COPIES.test(each)))
    for (const [, folder = ''] of (await readFile(file, 'utf8')).matchAll(COPY)) folders.add(folder);
  const notices = await Promise.all([...folders].map(noticeFor));
  return `${[OPENING, ...new Set(notices.sort())].join(RULE)}\n`;
}

async function noticeFor(folder: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(path.join(folder, file), 'utf8');
  const { name, version, license } = manifestSchema.parse(JSON.parse(await read('package.json')));
  const files = (await readdir(folder)).filter((file) => LICENCE_FILE.test(file));
  const texts = await Promise.all(files.map(read));
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].join('\n\n');
}
