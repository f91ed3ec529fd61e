// The profile page: it finds files for the shared views.
import m from 'mithril';
import { mountViewer, pickFiles } from 'warplens/viewer';
import { fetchBlob, fetchFile, type NamedBytes } from './files.js';
import { calculatorLink } from './route.js';
import { SAMPLES, type Sample } from './samples.js';
import { catalogues } from './tools.js';

/** Kept while other pages are shown. */
const element = Object.assign(document.createElement('div'), { className: 'views' });

export const viewer = mountViewer(element, { catalogues, calculatorLink });
export let openName = '';

export async function open(coming: Promise<NamedBytes[]>, search = ''): Promise<void> {
  try {
    const files = await coming;
    const [first] = files;
    if (!first) return;
    if (!search || location.search !== search) location.hash = '';
    if (!(await viewer.open(files))) return;
    const query = new URLSearchParams(search);
    const device = query.get('device');
    if (device) viewer.setDevice(device);
    openName = files.length > 1 ? `${first.name} and ${files.length - 1} more` : first.name;
    document.title = `${openName} · warplens`;
    history.replaceState(null, '', location.pathname + search + location.hash);
    m.redraw();
    if (query.has('baseline'))
      await viewer.setBaseline(await Promise.all(query.getAll('baseline').map(fetchBlob)));
  } catch (error) {
    viewer.showError((error as Error).message);
  }
}

/** Opens each `url` of a query, on its `device` if the files name none, against its `baseline` if it has one. */
export function openQuery(query: URLSearchParams): void {
  void open(Promise.all(query.getAll('url').map(fetchFile)), `?${query}`);
}

export const openSample = ({ file, device, baseline }: Sample): void =>
  openQuery(
    new URLSearchParams({
      url: `samples/${file}`,
      ...(device && { device }),
      ...(baseline && { baseline: `samples/${baseline}` }),
    }),
  );

export function openPicked(): void {
  // The large module loads while the user is choosing, and not before: a visitor may only want the calculator.
  viewer.prepare();
  void open(pickFiles());
}

/** Text goes with an open trace, and is opened by itself otherwise. */
export function openPasted(text: string): void {
  const files = [{ name: 'Pasted text', data: new Blob([text]) }];
  if (viewer.summary()?.launchCount) void viewer.attach(files);
  else void open(Promise.resolve(files));
}

export function profilePage(): m.Children {
  return [
    m('section.profile', { class: openName ? '' : 'empty', oncreate: ({ dom }) => dom.append(element) }),
    !openName && welcomeView(),
  ];
}

function welcomeView(): m.Children {
  return m(
    'section.welcome',
    m('h1', 'Which kernels cost the time, and what limits each?'),
    m('p', 'For NVIDIA, AMD and Intel GPUs. Profiles are read in this browser and never leave your machine.'),
    m(
      '.drop',
      m('strong', 'Drop a profile, or the files or folder of one run'),
      m('button.button.primary', { onclick: openPicked }, 'Choose files'),
      m(
        'small',
        'PyTorch, JAX, Perfetto, Nsight Compute and Systems, rocprof, unitrace. Or paste a compiler’s log.',
      ),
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
  );
}
