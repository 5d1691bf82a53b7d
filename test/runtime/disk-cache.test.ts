import assert from 'node:assert/strict';
import { readdirSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { DiskCache } from '../../server/src/analysis/disk-cache';
import { useScratch } from '../support/scratch';

describe('a cache on disk', () => {
  const scratch = useScratch();
  const entries = () =>
    readdirSync(scratch.folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.json'),
    );
  const cacheOf = (bytes?: number) => new DiskCache(scratch.folder, z.object({ text: z.string() }), bytes);

  it('stays within its size, and keeps the newest entries', async () => {
    const cache = cacheOf(20 * 8192);
    for (let key = 0; key < 100; key++) {
      await cache.put(String(key), { text: 'x'.repeat(8000) });
      assert.ok(entries().length <= 20);
    }
    assert.deepEqual([await cache.get('0'), (await cache.get('99'))?.text.length], [null, 8000]);
  });

  it('forgets an entry after a month, and a later process deletes it', async () => {
    await cacheOf().put('old', { text: 'a' });
    const longAgo = new Date(Date.now() - 31 * 24 * 3_600_000);
    for (const name of entries()) utimesSync(path.join(scratch.folder, name), longAgo, longAgo);
    assert.equal(await cacheOf().get('old'), null);
    await cacheOf().put('new', { text: 'b' });
    utimesSync(scratch.folder, longAgo, longAgo);
    await cacheOf().put('new', { text: 'b' });
    assert.equal(entries().length, 1);
  });
});
