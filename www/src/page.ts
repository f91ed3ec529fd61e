// The frame around the three pages: navigation, theme, and what is dropped or pasted.
import m from 'mithril';
import { initialize } from '../../pkg/src/api/core.js';
import { messageOf } from '../../pkg/src/api/errors.js';
import type { Theme } from '../../pkg/src/entries/viewer.js';
import { droppedFiles } from '../../pkg/src/viewer/files.js';
import { calculatorPage } from './calculator.js';
import { addCatalogues, devicesPage } from './devices.js';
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
import { valueOf } from './widgets.js';

const THEME_KEY = 'warplens.theme';
const THEMES: Record<Theme, string> = { auto: 'System theme', light: 'Light', dark: 'Dark' };
const TOOLS = new Map(Object.entries({ calculator: calculatorPage, devices: devicesPage }));
const TITLES = { '': 'Profile', calculator: 'Calculator', devices: 'Devices' };

let theme: Theme;
/** The tools answer on this thread, so that they keep up with a slider. Profiles never need the core here. */
let coreState: 'absent' | 'loading' | 'ready' | Error = 'absent';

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
      { 'aria-label': 'Theme', onchange: (event: Event) => setTheme(valueOf(event) as Theme) },
      Object.entries(THEMES).map(([value, name]) => m('option', { value, selected: value === theme }, name)),
    ),
  );
}

function toolView(draw: () => m.Children): m.Children {
  if (coreState === 'absent') {
    coreState = 'loading';
    void initialize(new URL('warplens.wasm', document.baseURI))
      .then(
        () => (coreState = 'ready'),
        (error) => (coreState = new Error(messageOf(error))),
      )
      .then(() => m.redraw());
  }
  return m(
    '.pf-wl',
    { 'data-theme': theme },
    coreState === 'ready'
      ? draw()
      : coreState instanceof Error && m('p', { role: 'alert' }, coreState.message),
  );
}

setTheme((localStorage.getItem(THEME_KEY) as Theme | null) ?? 'auto');
m.mount(document.body, {
  view() {
    const { page, params } = route();
    const tool = TOOLS.get(page);
    return [barView(tool ? page : ''), m('main', tool ? toolView(() => tool(params)) : profilePage())];
  },
});

addEventListener('hashchange', () => m.redraw());
addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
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
  if (text && !(target instanceof HTMLInputElement) && !TOOLS.has(route().page)) openPasted(text);
});

openQuery(new URLSearchParams(location.search));
