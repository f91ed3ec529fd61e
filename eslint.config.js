import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['pkg/dist', 'pkg/generated', 'www/dist', '**/target']),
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
);
