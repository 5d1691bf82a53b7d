export const CONFIG_NAME = 'steplint.jsonc';
