import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const EMPTY_COLLECTION =
  ':matches(NewExpression[callee.name=/Map$|Set$/][arguments.length=0], NewExpression[callee.name=/Cache|Memo/])';

export default tseslint.config(
  { ignores: ['dist/', 'out/', '.cache/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{client,server,scripts}/**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  {
    files: ['server/src/**/*.ts'],
    ignores: ['server/src/core/**', 'server/src/analysis/examine.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [{ regex: '/evidence$', importNames: ['gatherEvidence'], message: 'Ask the analysis.' }],
        },
      ],
    },
  },
  {
    files: ['server/src/core/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...['VariableDeclaration[kind="let"]', `VariableDeclaration > * > ${EMPTY_COLLECTION}`].map(
          (state) => ({
            selector: `:matches(Program, ExportNamedDeclaration) > ${state}`,
            message: 'core keeps no state in a module. Use a Memo.',
          }),
        ),
      ],
    },
  },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
);
