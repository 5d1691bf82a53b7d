/** The editor's default themes, as far as our pages use them: dark, light, high contrast. Null where a theme has none. */
const COLOURS: Record<string, readonly (string | null)[]> = {
  foreground: ['#cccccc', '#3b3b3b', '#ffffff'],
  descriptionForeground: ['#9d9d9d', '#3b3b3b', '#ffffffb3'],
  errorForeground: ['#f85149', '#f85149', '#f48771'],
  focusBorder: ['#0078d4', '#005fb8', '#f38518'],
  contrastBorder: [null, null, '#6fc3df'],
  contrastActiveBorder: [null, null, '#f38518'],
  'icon-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'editor-background': ['#1f1f1f', '#ffffff', '#000000'],
  'editor-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'editorInfo-foreground': ['#3794ff', '#1a85ff', '#3794ff'],
  'editorWidget-background': ['#202020', '#f8f8f8', '#0c141f'],
  'panel-border': ['#2b2b2b', '#e5e5e5', '#6fc3df'],
  'panelTitle-activeBorder': ['#0078d4', '#005fb8', '#6fc3df'],
  'sideBar-background': ['#181818', '#f8f8f8', '#000000'],
  'sideBarSectionHeader-background': ['#181818', '#f8f8f8', null],
  'sideBarTitle-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'textLink-foreground': ['#4daafc', '#005fb8', '#21a6ff'],
  'textPreformat-foreground': ['#d0d0d0', '#3b3b3b', '#ffffff'],
  'list-hoverBackground': ['#2a2d2e', '#f2f2f2', '#ffffff1a'],
  'list-activeSelectionBackground': ['#04395e', '#e8e8e8', null],
  'list-activeSelectionForeground': ['#ffffff', '#000000', null],
  'list-inactiveSelectionBackground': ['#37373d', '#e4e6f1', null],
  'button-background': ['#0078d4', '#005fb8', '#000000'],
  'button-foreground': ['#ffffff', '#ffffff', '#ffffff'],
  'button-border': ['#ffffff12', '#0000001a', '#6fc3df'],
  'button-hoverBackground': ['#026ec1', '#0258a8', '#000000'],
  'button-secondaryBackground': ['#313131', '#e5e5e5', '#000000'],
  'button-secondaryForeground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'button-secondaryHoverBackground': ['#3c3c3c', '#cccccc', null],
  'input-background': ['#313131', '#ffffff', '#000000'],
  'input-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'input-border': ['#3c3c3c', '#cecece', '#6fc3df'],
  'input-placeholderForeground': ['#989898', '#767676', '#ffffffb3'],
  'inputOption-activeBackground': ['#2489db82', '#bed6ed', '#00000000'],
  'inputOption-activeBorder': ['#2488db', '#005fb8', '#6fc3df'],
  'inputOption-activeForeground': ['#ffffff', '#000000', '#ffffff'],
  'dropdown-background': ['#313131', '#ffffff', '#000000'],
  'dropdown-foreground': ['#cccccc', '#3b3b3b', '#ffffff'],
  'dropdown-border': ['#3c3c3c', '#cecece', '#6fc3df'],
  'badge-background': ['#616161', '#cccccc', '#000000'],
  'badge-foreground': ['#f8f8f8', '#3b3b3b', '#ffffff'],
  'progressBar-background': ['#0078d4', '#005fb8', '#6fc3df'],
  'charts-blue': ['#3794ff', '#1a85ff', '#3794ff'],
  'charts-green': ['#89d185', '#388a34', '#89d185'],
  'charts-red': ['#f14c4c', '#e51400', '#f48771'],
  'charts-yellow': ['#cca700', '#bf8803', '#ffd370'],
  'charts-purple': ['#b180d7', '#652d90', '#b180d7'],
  'steplint-error': ['#ff7b72', '#c4262e', '#ff7b72'],
  'steplint-warning': ['#e3b341', '#8a6100', '#e3b341'],
  'steplint-sound': ['#73c991', '#22763a', '#73c991'],
  'steplint-userTurn': ['#3794ff1f', '#1a85ff14', '#3794ff40'],
  'steplint-neutral': ['#a6a6a6', '#616161', '#a6a6a6'],
};

const THEMES = ['dark', 'light', 'high-contrast'] as const;
export type Theme = (typeof THEMES)[number];

/** The style that the editor puts into every page. */
export function themeStyle(theme: Theme): string {
  const variables = Object.entries(COLOURS).flatMap(([name, values]) => {
    const value = values[THEMES.indexOf(theme)];
    return value ? `--vscode-${name}: ${value};` : [];
  });
  return `@layer editor {
    html { ${variables.join(' ')} --vscode-font-family: system-ui, sans-serif; --vscode-font-size: 13px;
      --vscode-editor-font-family: monospace; color-scheme: ${theme === 'light' ? 'light' : 'dark'};
      background: var(--vscode-editor-background); }
    body { margin: 0; padding: 0 20px; color: var(--vscode-editor-foreground);
      font: var(--vscode-font-size) var(--vscode-font-family); }
  }`;
}
