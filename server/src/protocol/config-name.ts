export const CONFIG_NAME = 'steplint.jsonc';
export const DISMISSALS_NAME = 'steplint.dismissed';
