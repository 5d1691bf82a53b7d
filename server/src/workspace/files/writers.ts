// Other programs that write a file. One that holds it open goes on writing to the old file if that is replaced.
import { execFile } from 'node:child_process';
import { constants, lstat, readdir, readlink, realpath, stat, statfs } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';

export const STILL_WRITTEN = 'Another program is still writing this file.';

/** NFS, SMB, CIFS, Lustre, GPFS and Ceph, as Linux numbers them. */
const NETWORK_FILE_SYSTEMS = new Set([0x6969, 0xfe534d42, 0xff534d42, 0x0bd00bd0, 0x47504653, 0x00c36400]);
const LSOF_TIMEOUT_MS = 5000;
const PAUSE_MS = 20;
const MOST_PAUSES = 250;

/** Windows is not asked, since it refuses to replace a file that is open. */
export async function isOpenForWriting(file: string): Promise<boolean> {
  const name = await realpath(file).catch(() => null);
  if (name === null || process.platform === 'win32') return false;
  return process.platform === 'linux' ? hasWriterInProc(name) : hasWriterInLsof(name);
}

/** The programs of another user or another machine cannot be seen. */
export async function mayHaveUnseenWriter(file: string): Promise<boolean> {
  const [{ uid }, { type }] = await Promise.all([stat(file), statfs(file)]);
  return NETWORK_FILE_SYSTEMS.has(type) || ![0, uid].includes(process.getuid?.() ?? 0);
}

/** Gives a program that opened the file just before it was replaced the time to finish with it. */
export async function waitForLateWriters(file: string): Promise<void> {
  if (process.platform !== 'linux') return setTimeout(PAUSE_MS);
  const replaced = `${await realpath(file)} (deleted)`;
  for (let pauses = 0; pauses < MOST_PAUSES && (await hasWriterInProc(replaced)); pauses++)
    await setTimeout(PAUSE_MS);
}

async function hasWriterInProc(name: string): Promise<boolean> {
  const isWriter = async (link: string): Promise<boolean> =>
    (await readlink(link)) === name && ((await lstat(link)).mode & constants.S_IWUSR) !== 0;
  for (const pid of (await readdir('/proc')).filter((entry) => /^\d+$/.test(entry))) {
    // A process may end, or close a file, at any moment.
    const open = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const found = await Promise.all(open.map((fd) => isWriter(`/proc/${pid}/fd/${fd}`).catch(() => false)));
    if (found.includes(true)) return true;
  }
  return false;
}

/** lsof prints a line for each opening: `ar` to read, `aw` to write, `au` for both. */
function hasWriterInLsof(name: string): Promise<boolean> {
  return new Promise((resolve) => {
    execFile('lsof', ['-F', 'a', '--', name], { timeout: LSOF_TIMEOUT_MS }, (_, output) =>
      resolve(/^a[wu]$/m.test(output)),
    );
  });
}
