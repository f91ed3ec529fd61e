import { expect } from 'vitest';

export const column = (scope, id) => scope.locator(`.pf-wl-table__row [data-column=${id}]`).allTextContents();
export const row = (scope, text) => scope.locator('.pf-wl-table__row', { hasText: text }).first();
export const metric = (scope, id) => scope.locator(`[data-metric=${JSON.stringify(id)}]`);

export function expectText(locator, pattern) {
  return expect.poll(async () => (await locator.allTextContents()).join('\n')).toMatch(pattern);
}

export const tab = (scope, name) => scope.getByRole('tab', { name, exact: true });
export const currentTab = (scope) => scope.getByRole('tabpanel').getAttribute('aria-label');
export const card = (scope, title) =>
  scope.locator('.pf-wl-card', { has: scope.getByRole('heading', { name: title }) });

export async function chooseFromMenu(page, menu, item) {
  await page.getByRole('button', { name: menu, exact: true }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Presses a button that asks for files, and gives it those. */
export async function pickWith(page, button, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button, exact: true }).click(),
  ]);
  await chooser.setFiles(files);
}
