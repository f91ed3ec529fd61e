// Runs the fenced blocks of the README and the manual. docs/testing.md says how to write one.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { afterAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';
import { createReaderFolder } from './reader-folder.mjs';
import { RUNNERS } from './runners.mjs';

const manual = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));

function blocksOf(page) {
  const blocks = [];
  const tokens = marked.lexer(readFileSync(join(ROOT, page), 'utf8'));
  marked.walkTokens(tokens, (token) => void (token.type === 'code' && blocks.push(token)));
  // The others show output.
  return blocks
    .filter(({ lang }) => lang && lang !== 'text')
    .map(({ lang, text }) => {
      const [language, fileName] = lang.split(' ');
      return { language, fileName, text, firstLine: text.split('\n')[0] };
    });
}

const pages = ['README.md', ...manual.map((name) => join('docs', name))].filter(
  (page) => blocksOf(page).length,
);

describe.each(pages)('%s', (page) => {
  const folder = createReaderFolder();
  afterAll(folder.remove);

  test.each(blocksOf(page))('$language: $firstLine', async ({ language, fileName, text }) => {
    expect(Object.keys(RUNNERS)).toContain(language);
    if (fileName) folder.write(fileName, text);
    if (!fileName || language === 'python') folder.provideFilesNamedIn(text);
    await RUNNERS[language](text, folder, fileName);
  });
});
