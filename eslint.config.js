import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder of src may import only the folders after it.
const layers = [
  'commands',
  'server',
  'install',
  'operations',
  'certificates',
  'admission',
  'cluster',
  'engine',
  'rules',
  'kubernetes',
  'telemetry',
];

const importDirection = layers.map((layer, position) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${['cli', 'index', ...layers.slice(0, position)].join('|')})[/.]`,
            message: `src/${layer} may import only the folders below it (docs/architecture.md).`,
          },
        ],
      },
    ],
  },
}));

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
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  importDirection,
);
