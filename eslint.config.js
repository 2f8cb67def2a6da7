import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder of src may import only the folders after it.
const WEBHOOK = ['operations', 'webhook', 'engine', 'rules'];
const FLOORS = ['install', 'server', 'certificates', 'cluster', 'kubernetes', 'yaml', 'telemetry', 'base'];
const layers = ['commands', ...WEBHOOK, 'search', ...FLOORS];

const importDirection = layers.map((layer, position) => {
  // The two products stand side by side: neither may load the other's code.
  const forbidden = [
    'cli',
    'index',
    ...layers.slice(0, position),
    ...(WEBHOOK.includes(layer) ? ['search'] : []),
  ];
  const regex = `^(\\.\\.\\u002f)+(${forbidden.join('|')})(\\u002f|\\.js$)`;
  const message = `src/${layer} may not import that folder (docs/architecture.md).`;
  return {
    files: [`src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector: `ImportExpression[source.value=/${regex}/]`, message }],
    },
  };
});

export default defineConfig(
  { ignores: ['dist', '.tools'] },
  { languageOptions: { globals: globals.node } },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      complexity: ['error', 15],
      'max-depth': ['error', 4],
      'max-lines': ['error', 270],
      '@typescript-eslint/consistent-type-imports': ['error', { fixStyle: 'inline-type-imports' }],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  importDirection,
);
