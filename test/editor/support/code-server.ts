import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

const VERSION = '4.114.0';
const INSTALLATION = process.env.STEPLINT_CODE_SERVER ?? path.join(homedir(), '.cache/steplint/code-server');
const NODE = path.join(INSTALLATION, 'bin/node');
// The bin/code-server wrapper would take `node` from the PATH, which is too old.
const ENTRY = path.join(INSTALLATION, 'share/code-server/out/node/entry.js');

const QUIET_OFFLINE_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'chat.disableAIFeatures': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'git.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'window.dialogStyle': 'custom',
  'workbench.editor.useModal': 'off',
  'workbench.reduceMotion': 'on',
  'editor.hover.above': false,
  // Without a GPU, each of these costs frames.
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'workbench.tips.enabled': false,
  'workbench.localHistory.enabled': false,
  'steplint.prompts.budget': 200,
  '[steplint-trace]': { 'editor.wordWrap': 'bounded', 'editor.wordWrapColumn': 74 },
};

/** The palette takes several times as long as a key. */
export const TIDY_KEY = 'F7';
const KEYBINDINGS = [
  {
    key: TIDY_KEY,
    command: 'runCommands',
    args: {
      commands: [
        'workbench.action.closeQuickOpen',
        'notifications.clearAll',
        'workbench.action.revertAndCloseActiveEditor',
      ],
    },
  },
];

export interface CodeServer {
  /** Such as 127.0.0.1:40123. */
  readonly host: string;
  /** The server's own process, whose descendants are the extension host and whatever that starts. */
  readonly pid: number;
  stop(): Promise<void>;
}

/** Starts a VS Code server on the loopback address, with the VSIX installed and all its state in `folder`. */
export async function startCodeServer(folder: string, vsix: string): Promise<CodeServer> {
  installIfMissing();
  const userData = path.join(folder, 'user-data');
  mkdirSync(path.join(userData, 'User'), { recursive: true });
  writeFileSync(path.join(userData, 'User/settings.json'), JSON.stringify(QUIET_OFFLINE_SETTINGS));
  writeFileSync(path.join(userData, 'User/keybindings.json'), JSON.stringify(KEYBINDINGS));
  const xdg = path.join(folder, 'xdg');
  const env = {
    STEPLINT_LOCAL_SERVERS: 'none',
    ...process.env,
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: xdg,
    XDG_DATA_HOME: xdg,
    XDG_CACHE_HOME: xdg,
  };
  const common = [
    ...[ENTRY, '--user-data-dir', userData, '--extensions-dir', path.join(folder, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  execFileSync(NODE, [...common, '--install-extension', vsix], { env, stdio: 'pipe' });

  const serving = [
    ...['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy'],
    ...['--disable-getting-started-override', '--ignore-last-opened'],
  ];
  const child = spawn(NODE, [...common, ...serving], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const pid = child.pid!;
  const endGroup = () => process.kill(-pid, 'SIGKILL');
  process.once('exit', endGroup);
  const stop = async () => {
    process.off('exit', endGroup);
    endGroup();
    await once(child, 'exit');
  };

  for await (const line of createInterface(child.stdout)) {
    const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (!host) continue;
    setImmediate(() => child.stdout.resume());
    return { host, pid, stop };
  }
  process.off('exit', endGroup);
  throw new Error('code-server ended before it listened.');
}

function installIfMissing() {
  if (existsSync(ENTRY)) return;
  const args = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    INSTALLATION,
    '-c',
    'conda-forge',
    `code-server=${VERSION}`,
  ];
  try {
    execFileSync('micromamba', args, { stdio: 'inherit' });
  } catch (cause) {
    throw new Error(`The editor test needs code-server, and could not run: micromamba ${args.join(' ')}`, {
      cause,
    });
  }
}
