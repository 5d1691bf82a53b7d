import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hashOf, startHub, type Files, type LoopbackHub } from '../support/loopback-hub';
import { useScratch } from '../support/scratch';
import { tinyModelFiles } from '../support/tiny-model-files';

export const PRM = 'plums/tiny-prm';

/** Call inside `describe`: each test gets a hub that has `PRM`, an empty store and an empty Hugging Face cache. */
export function useHub() {
  const scratch = useScratch();
  const original = { ...process.env };
  const setting = {
    scratch,
    hub: undefined as unknown as LoopbackHub,
    commit: '',
    files: tinyModelFiles('trl'),
    /** Every file under the store. */
    stored: () =>
      readdirSync(scratch.folder, { recursive: true, withFileTypes: true })
        .filter((each) => !each.isDirectory() && each.parentPath.includes(path.join('cache', 'models')))
        .map(({ name }) => name),
    folderOf(name: string, files: Files) {
      for (const [file, content] of Object.entries(files)) scratch.write(`${name}/${file}`, content);
      return path.join(scratch.folder, name);
    },
    /** Lays the model out as Python's huggingface_hub does. Gives the path of the weights. */
    fillSharedCache() {
      const root = path.join(scratch.folder, 'hf/hub', `models--${PRM.replace('/', '--')}`);
      const blobOf = (name: string) => path.join(root, 'blobs', hashOf(name, setting.files[name]!));
      for (const folder of ['blobs', 'refs', `snapshots/${setting.commit}`])
        mkdirSync(path.join(root, folder), { recursive: true });
      writeFileSync(path.join(root, 'refs/main'), setting.commit);
      for (const [name, content] of Object.entries(setting.files)) {
        writeFileSync(blobOf(name), content);
        symlinkSync(blobOf(name), path.join(root, 'snapshots', setting.commit, name));
      }
      return blobOf('model.safetensors');
    },
  };
  beforeEach(async () => {
    setting.hub = await startHub();
    setting.commit = setting.hub.publish(PRM, setting.files);
    for (const name of Object.keys(process.env))
      if (/^HF_|^HUGGINGFACE_|_proxy$/i.test(name)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, {
      HF_ENDPOINT: setting.hub.url,
      HF_HOME: path.join(scratch.folder, 'hf'),
      STEPLINT_CACHE_DIR: path.join(scratch.folder, 'cache'),
    });
  });
  afterEach(async () => {
    await setting.hub.close();
    for (const name of Object.keys(process.env))
      if (!(name in original)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, original);
  });
  return setting;
}

export function withConfig(files: Files, changes: object): Files {
  const config = { ...(JSON.parse(files['config.json']!.toString()) as object), ...changes };
  return { ...files, 'config.json': Buffer.from(JSON.stringify(config)) };
}
