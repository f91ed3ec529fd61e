import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/process.mjs';

/** Each source file of a folder, with the files that it imports. Imports of types alone count too. */
function importsIn(folder) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith('.ts'));
  return new Map(
    names.map((name) => {
      const path = join(ROOT, folder, name);
      const { importedFiles } = ts.preProcessFile(readFileSync(path, 'utf8'));
      const imported = importedFiles.map(({ fileName }) =>
        join(dirname(path), fileName.replace(/js$/, 'ts')),
      );
      return [relative(ROOT, path), imported.map((each) => relative(ROOT, each))];
    }),
  );
}

/** The first chain of imports that comes back to a file of its own. */
function circleIn(imports) {
  const cleared = new Set();
  function follow(chain) {
    const file = chain.at(-1);
    if (chain.indexOf(file) < chain.length - 1) return chain.slice(chain.indexOf(file));
    if (cleared.has(file)) return undefined;
    for (const next of imports.get(file) ?? []) {
      const circle = follow([...chain, next]);
      if (circle) return circle;
    }
    cleared.add(file);
    return undefined;
  }
  return [...imports.keys()].map((file) => follow([file])).find(Boolean);
}

test.each(['pkg/src', 'www/src'])('no imports in %s go in a circle, and one would be found', (folder) => {
  const imports = importsIn(folder);
  expect(circleIn(imports)).toBeUndefined();

  const [importer, itsImports] = [...imports].find(([, files]) => files.some((file) => imports.has(file)));
  imports.get(itsImports.find((file) => imports.has(file))).push(importer);
  expect(circleIn(imports)).toContain(importer);
});
