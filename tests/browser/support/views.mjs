import { expect } from 'vitest';

export const column = (scope, id) => scope.locator(`.pf-wl-table__row [data-column=${id}]`).allTextContents();
export const row = (scope, text) => scope.locator('.pf-wl-table__row', { hasText: text }).first();
export const metric = (scope, id) => scope.locator(`[data-metric=${JSON.stringify(id)}]`);

export function expectText(locator, pattern) {
  return expect.poll(async () => (await locator.allTextContents()).join('\n')).toMatch(pattern);
}
