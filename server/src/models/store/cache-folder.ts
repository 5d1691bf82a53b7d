import path from 'node:path';
import envPaths from 'env-paths';

export function defaultCacheFolder(): string {
  return process.env.STEPLINT_CACHE_DIR || envPaths('steplint', { suffix: '' }).cache;
}

export function storeFolder(): string {
  return path.resolve(defaultCacheFolder(), 'models');
}
