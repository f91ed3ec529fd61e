// The frame around the three pages: navigation, theme, and what is dropped or pasted.
import m from 'mithril';
import { droppedFiles, type Theme } from 'warplens/viewer';
import {
  open,
  openName,
  openPasted,
  openPicked,
  openSample,
  openQuery,
  profilePage,
  viewer,
} from './profiles.js';
import { route } from './route.js';
import { SAMPLES } from './samples.js';
import { addCatalogues, isTool, ToolPage } from './tools.js';

const THEME_KEY = 'warplens.theme';
const THEMES: Record<Theme, string> = { auto: 'System theme', light: 'Light', dark: 'Dark' };
const TITLES = { '': 'Profile', calculator: 'Calculator', devices: 'Devices' };

let theme: Theme;
/** Counts the times that a link or the history has changed the address. A tool then starts again from it. */
let visits = 0;

function setTheme(chosen: Theme): void {
  document.documentElement.dataset.theme = theme = chosen;
  localStorage.setItem(THEME_KEY, chosen);
  viewer.setTheme(chosen);
}

function barView(page: string): m.Children {
  const onSample = ({ target }: { target: HTMLSelectElement }): void => {
    const sample = SAMPLES[target.selectedIndex - 1];
    if (sample) openSample(sample);
    target.selectedIndex = 0;
  };
  return m(
    'header.bar',
    m('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }),
    m('strong', 'warplens'),
    m(
      'nav',
      Object.entries(TITLES).map(([id, title]) =>
        m('a', { href: `#${id}`, 'aria-current': id === page ? 'page' : undefined }, title),
      ),
    ),
    m('span.file', openName),
    m('button.button', { onclick: openPicked }, 'Open…'),
    m(
      'select.button',
      { 'aria-label': 'Samples', onchange: onSample },
      m('option', 'Samples'),
      SAMPLES.map(({ title }) => m('option', title)),
    ),
    m(
      'select.button',
      {
        'aria-label': 'Theme',
        onchange: ({ target }: { target: HTMLSelectElement }) => setTheme(target.value as Theme),
      },
      Object.entries(THEMES).map(([value, name]) => m('option', { value, selected: value === theme }, name)),
    ),
  );
}

setTheme((localStorage.getItem(THEME_KEY) as Theme | null) ?? 'auto');
m.mount(document.body, {
  view() {
    const { page } = route();
    if (!isTool(page)) return [barView(''), m('main', profilePage())];
    return [barView(page), m('main', [m(ToolPage, { key: `${page} ${visits} ${theme}`, theme })])];
  },
});

addEventListener('hashchange', () => {
  visits++;
  m.redraw();
});
addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
  if (route().page !== 'devices') viewer.prepare();
});
for (const type of ['dragleave', 'drop'])
  addEventListener(type, () => document.body.classList.remove('dragging'), { capture: true });
addEventListener('drop', (event) => {
  event.preventDefault();
  if (event.dataTransfer)
    void (route().page === 'devices' ? addCatalogues : open)(droppedFiles(event.dataTransfer));
});
addEventListener('paste', ({ target, clipboardData }) => {
  const text = clipboardData?.getData('text');
  if (text && !(target instanceof HTMLInputElement) && !isTool(route().page)) openPasted(text);
});

openQuery(new URLSearchParams(location.search));
