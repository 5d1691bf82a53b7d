export const CONFIG_NAME = 'steplint.jsonc';
export const DISMISSALS_NAME = 'steplint.dismissed';
export const CALIBRATION_NAME = '.steplint-calibration';

/** The files, other than a trace's own, that its report depends on. */
export const SETTING_FILES = `**/{${CONFIG_NAME},${CALIBRATION_NAME},${DISMISSALS_NAME}}`;
