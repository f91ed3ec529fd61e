import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const ONLY_EXPORTS = 'The page uses only what the package exports, such as warplens/viewer.';

export default defineConfig(
  globalIgnores(['pkg/dist', 'pkg/generated', 'www/dist', 'python', '**/target']),
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error' } },
  { files: ['**/*.{js,mjs}'], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page.
  {
    files: ['tests/{browser,docs,packaging}/**', 'bench/**', 'examples/**'],
    languageOptions: { globals: globals.browser },
  },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['{pkg,www}/src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  // The page is a host like any other. tests/package/types.test.mjs also keeps it from members marked @internal.
  {
    files: ['www/src/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex: '\\.\\./', message: ONLY_EXPORTS }] }],
      'no-restricted-syntax': [
        'error',
        { selector: 'ImportExpression[source.value=/\\.\\./]', message: ONLY_EXPORTS },
      ],
    },
  },
);
