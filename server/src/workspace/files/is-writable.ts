import { access, constants, stat } from 'node:fs/promises';

export const READ_ONLY = 'The file is read-only.';

const ANY_WRITE_PERMISSION = 0o222;

/** The superuser may write to any file, but one without write permission is still meant to be left alone. */
export async function isWritable(file: string): Promise<boolean> {
  const mayWrite = await access(file, constants.W_OK).then(
    () => true,
    () => false,
  );
  return mayWrite && ((await stat(file)).mode & ANY_WRITE_PERMISSION) !== 0;
}
