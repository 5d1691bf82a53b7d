import { reasonOf } from '../core/errors';
import type { Gate } from '../core/gates/gate';
import type { ToolSettings } from '../core/trace/trace';
import type { Choices } from '../core/verdict/assess';
import type { Calibration } from '../core/verdict/calibration';
import type { Policy } from '../core/verdict/policy';
import type { FieldMap } from '../formats/field-map';
import { isWithin } from '../formats/files/within';
import { CALIBRATION_NAME, CONFIG_NAME, DISMISSALS_NAME } from '../protocol/config-name';
import { calibrationsOf, readCalibrations } from './calibration';
import { configuredFieldMap, readConfig } from './config';
import { dismiss, type Dismissal, readDismissals, restore } from './dismissals';
import { whileUnchanged } from './files/while-unchanged';
import { workspaceFile, type Folders } from './locate';

/** What the user has stored that bears on the traces of one file. */
export interface Settings extends Policy, Pick<Choices, 'thresholds'> {
  readonly map?: FieldMap;
  readonly gates?: readonly Gate[];
  readonly tools?: ToolSettings;
  readonly tolerance?: number;
  readonly calibration?: Calibration;
  /** The config could not be read, so its gates are not known. */
  readonly hasBrokenConfig?: true;
}

export interface Wanted {
  /** Whose calibration to use; null for none. */
  readonly scorer: string | null;
  readonly dismissals: boolean;
  readonly fieldMap: boolean;
}

/** Finds the config, dismissals and calibration for a file, and reads each only when it has changed. */
export class Workspace {
  readonly folders: Folders;
  /** Settings that lie outside this folder do not apply. */
  readonly within: string | undefined;
  readonly #notify: (message: string) => void;
  readonly #told = new Set<string>();
  readonly #config = whileUnchanged(readConfig);
  readonly #dismissals = whileUnchanged(readDismissals);
  readonly #calibrations = whileUnchanged(readCalibrations);
  /** Loose text has no place for a list, so its dismissals last as long as this process. */
  readonly #looseDismissals = new Set<string>();

  /** `notify` is told, once each, of stored things that have no effect. */
  constructor(folders: Folders, notify: (message: string) => void, within?: string) {
    this.folders = folders;
    this.within = within;
    this.#notify = notify;
  }

  /** `file` is null for loose text. What cannot be read is left out, and its cause is among the `failures`. */
  async resolve(file: string | null, wanted: Wanted): Promise<{ settings: Settings; failures: string[] }> {
    const failures: string[] = [];
    const from = async (name: string, read: (found: string) => Promise<Settings>): Promise<Settings> => {
      const found = workspaceFile(file, name, this.folders);
      try {
        return found === null || !isWithin(this.within, found) ? {} : await read(found);
      } catch (error) {
        failures.push(reasonOf(error));
        return name === CONFIG_NAME ? { hasBrokenConfig: true } : {};
      }
    };
    const { scorer, dismissals, fieldMap } = wanted;
    const settings = {
      ...(await from(CONFIG_NAME, (found) => this.#configIn(found, fieldMap ? file : null))),
      ...(scorer !== null && (await from(CALIBRATION_NAME, (found) => this.#calibrationIn(found, scorer)))),
      ...(dismissals && (await from(DISMISSALS_NAME, (found) => this.#dismissalsIn(found)))),
    };
    if (file !== null || !dismissals || this.#looseDismissals.size === 0) return { settings, failures };
    const dismissed = new Set([...(settings.dismissed ?? []), ...this.#looseDismissals]);
    return { settings: { ...settings, dismissed }, failures };
  }

  async dismiss(file: string | null, findings: readonly Dismissal[]): Promise<void> {
    if (file !== null) await dismiss(file, findings, this.folders);
    else for (const { fingerprint } of findings) this.#looseDismissals.add(fingerprint);
  }

  /** Loose text also heeds the list of the workspace's folder. */
  async restore(file: string | null, findings: readonly Dismissal[]): Promise<void> {
    const listed = findings.filter(
      ({ fingerprint }) => file !== null || !this.#looseDismissals.delete(fingerprint),
    );
    const place = file ?? workspaceFile(null, DISMISSALS_NAME, this.folders);
    if (place !== null && listed.length > 0) await restore(place, listed, this.folders);
  }

  async #configIn(found: string, mapped: string | null): Promise<Settings> {
    const { rules, thresholds, tolerance, gates, tools, unknownRules } = await this.#config(found);
    this.#tellOfUnknown(unknownRules, found);
    const map = mapped === null ? undefined : await configuredFieldMap(mapped, this.#config);
    return { rules, thresholds, tolerance, gates, tools, map };
  }

  async #calibrationIn(found: string, scorer: string): Promise<Settings> {
    const { current, all } = calibrationsOf(scorer, await this.#calibrations(found), found);
    if (!current && all[0])
      this.#tell(
        `${found} was fitted to ${all[0].scorer}, and the scorer is now ${scorer}. It is kept but not used: calibrate again.`,
      );
    return { calibration: current };
  }

  async #dismissalsIn(found: string): Promise<Settings> {
    const { fingerprints, unknownRules } = await this.#dismissals(found);
    this.#tellOfUnknown(unknownRules, found);
    return { dismissed: fingerprints };
  }

  #tellOfUnknown(rules: readonly string[], found: string): void {
    if (rules.length === 0) return;
    const names = rules.map((rule) => JSON.stringify(rule)).join(', ');
    const kind = rules.length === 1 ? 'an unknown rule, which has' : 'unknown rules, which have';
    this.#tell(`${found} names ${kind} no effect: ${names}. "steplint explain" lists the rules.`);
  }

  #tell(message: string): void {
    if (!this.#told.has(message)) this.#notify(message);
    this.#told.add(message);
  }
}
