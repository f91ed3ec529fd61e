// The frame around the three pages: navigation, theme, and what is dropped or pasted.
import m from 'mithril';
import { droppedFiles, mountMenu, type Theme } from 'warplens/viewer';
import { open, openPasted, openPicked, openSample, prepare, profilePage } from './profiles.js';
import { linkTo, placeLink } from './route.js';
import { SAMPLES } from './samples.js';
import { follow, start, status, tools, viewer } from './state.js';
import { recall, remember } from './storage.js';
import { addCatalogues, ToolPage } from './tools.js';

const THEME_KEY = 'warplens.theme';
const THEMES: Record<Theme, string> = { auto: 'System theme', light: 'Light', dark: 'Dark' };
const TITLES = { calculator: 'Calculator', devices: 'Devices' };

let theme: Theme;

function setTheme(chosen: Theme): void {
  document.documentElement.dataset.theme = theme = chosen;
  remember('localStorage', THEME_KEY, chosen);
  viewer.setTheme(chosen);
}

function barView(): m.Children {
  const { title, place } = viewer.state();
  const link = (text: string, href: string, isCurrent: boolean): m.Children =>
    m('a', { href, 'aria-current': isCurrent ? 'page' : undefined }, text);
  return m(
    'header.bar',
    m('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }),
    m('strong', 'warplens'),
    m(
      'nav',
      link('Profile', placeLink(place), !tools.shown),
      (['calculator', 'devices'] as const).map((name) =>
        link(TITLES[name], linkTo(name, tools.queries[name]), name === tools.shown),
      ),
    ),
    m('span.file', { title }, title),
    m('button.button', { onclick: openPicked }, 'Open…'),
    m('span', {
      oncreate: ({ dom }: m.VnodeDOM) =>
        mountMenu(
          dom,
          'Samples',
          SAMPLES.map((sample) => ({ label: sample.title, run: () => openSample(sample) })),
        ),
    }),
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

setTheme((recall('localStorage', THEME_KEY) as Theme | undefined) ?? 'auto');
m.mount(document.body, {
  view() {
    const { shown: name, visits } = tools;
    if (!name) return [barView(), m('main', profilePage())];
    return [
      barView(),
      m('main', [
        m('h1.unseen', { key: '' }, TITLES[name]),
        m('.status', { key: 'status', oncreate: ({ dom }) => dom.append(status) }),
        m(ToolPage, { key: `${name} ${visits} ${theme}`, name, theme }),
      ]),
    ];
  },
});

// Every entry that the page has recorded has a state, so one without is a link that was just followed.
addEventListener('popstate', () => follow(history.state === null ? 'link' : 'history'));
addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
  if (tools.shown !== 'devices') prepare();
});
// A user who leaves the first screen for another window has most likely gone to find a file.
addEventListener('blur', () => {
  if (!tools.shown && !viewer.summary()) prepare();
});
for (const type of ['dragleave', 'drop'])
  addEventListener(type, () => document.body.classList.remove('dragging'), { capture: true });
addEventListener('drop', (event) => {
  event.preventDefault();
  if (!event.dataTransfer?.types.includes('Files')) return;
  const files = droppedFiles(event.dataTransfer);
  const dropped = tools.shown === 'devices' ? addCatalogues(files) : files.then(open);
  dropped.catch((error: Error) => viewer.showError(error.message));
});
addEventListener('paste', ({ target, clipboardData }) => {
  const text = clipboardData?.getData('text');
  if (text && !(target instanceof HTMLInputElement) && !tools.shown) openPasted(text);
});

start();
