// The web page: it finds files and a theme for the shared views.
import m from 'mithril';
import { messageOf } from '../../pkg/src/api/errors.js';
import { mountViewer, type Theme } from '../../pkg/src/entries/viewer.js';
import { droppedFiles, fetchFile, pickFiles, type NamedBytes } from './files.js';
import { SAMPLES, type Sample } from './samples.js';

const THEME_KEY = 'warplens.theme';
const THEMES: Record<Theme, string> = { auto: 'System theme', light: 'Light', dark: 'Dark' };

const [bar, views, welcome] = ['header', 'main', 'section'].map((tag) =>
  document.body.appendChild(document.createElement(tag)),
) as [HTMLElement, HTMLElement, HTMLElement];
const viewer = mountViewer(views);
let openName = '';

async function open(coming: Promise<NamedBytes[]>, address = location.pathname): Promise<void> {
  try {
    const files = await coming;
    const [first] = files;
    if (!first || !(await viewer.open(files))) return;
    openName = files.length > 1 ? `${first.name} and ${files.length - 1} more` : first.name;
    document.title = `${openName} · warplens`;
    history.replaceState(null, '', address);
    views.className = 'views';
    m.mount(welcome, null);
    welcome.remove();
    m.redraw();
  } catch (error) {
    viewer.showError(messageOf(error));
  }
}

function openUrls(urls: string[]): void {
  void open(Promise.all(urls.map(fetchFile)), `?${new URLSearchParams(urls.map((url) => ['url', url]))}`);
}

const openSample = ({ file }: Sample): void => openUrls([`samples/${file}`]);
const openPicked = (): void => void open(pickFiles());

function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(THEME_KEY, theme);
  viewer.setTheme(theme);
}

function barView(): m.Children {
  const onSample = ({ target }: { target: HTMLSelectElement }): void => {
    const sample = SAMPLES[target.selectedIndex - 1];
    if (sample) openSample(sample);
    target.selectedIndex = 0;
  };
  return [
    m('img', { src: 'icon.svg', alt: '', width: 22, height: 22 }),
    m('strong', 'warplens'),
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
      Object.entries(THEMES).map(([value, name]) =>
        m('option', { value, selected: value === document.documentElement.dataset.theme }, name),
      ),
    ),
  ];
}

function welcomeView(): m.Children {
  return [
    m('h1', 'Which kernels cost the time, and what limits each?'),
    m('p', 'For NVIDIA, AMD and Intel GPUs. Profiles are read in this browser and never leave your machine.'),
    m(
      '.drop',
      m('strong', 'Drop a profile, or the files of one run'),
      m('button.button.primary', { onclick: openPicked }, 'Choose files'),
      m('small', 'PyTorch and Perfetto traces, plain or compressed'),
    ),
    m('h2', 'Or try a sample'),
    m(
      '.samples',
      SAMPLES.map((sample) =>
        m(
          'button.button',
          { onclick: () => openSample(sample) },
          m('strong', sample.title),
          m('small', sample.description),
        ),
      ),
    ),
  ];
}

bar.className = 'bar';
views.className = 'views empty';
welcome.className = 'welcome';
setTheme((localStorage.getItem(THEME_KEY) as Theme | null) ?? 'auto');
m.mount(bar, { view: barView });
m.mount(welcome, { view: welcomeView });

addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
});
addEventListener('dragleave', () => document.body.classList.remove('dragging'));
addEventListener('drop', (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer) void open(droppedFiles(event.dataTransfer));
});

const urls = new URLSearchParams(location.search).getAll('url');
if (urls.length > 0) openUrls(urls);
