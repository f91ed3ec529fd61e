// The profile page: it finds files for the shared views.
import m from 'mithril';
import { pickFiles, type ViewerFile } from 'warplens/viewer';
import { SAMPLES, type Sample } from './samples.js';
import { element, showOnceRead, urlOf, viewer } from './state.js';

export function open(files: ViewerFile[]): void {
  if (files.length > 0) void showOnceRead(() => viewer.open(files));
  else viewer.showError('What was dropped holds no files.');
}

export function openSample({ files, device, baseline, place }: Sample): void {
  const urls = (names: string[] = []): URL[] => names.map((name) => urlOf(`samples/${name}`));
  void showOnceRead(() => viewer.restore({ files: urls(files), device, baseline: urls(baseline), place }));
}

/** The large module loads while the user is choosing, and not before: a visitor may only want the calculator. */
export function prepare(): void {
  viewer.prepare(urlOf('samples/made-up-training-rank0.pt.trace.json.gz'));
}

export function openPicked(): void {
  prepare();
  void pickFiles().then((files) => files.length > 0 && open(files));
}

/** Text goes with an open trace, and is opened by itself otherwise. */
export function openPasted(text: string): void {
  const files = [{ name: 'Pasted text', data: new Blob([text]) }];
  if (viewer.summary()?.launchCount) void viewer.attach(files);
  else open(files);
}

export function profilePage(): m.Children {
  const isOpen = !viewer.isEmpty();
  return [
    m('section.profile', { class: isOpen ? '' : 'empty', oncreate: ({ dom }) => dom.append(element) }),
    isOpen ? m('h1.unseen', 'Profile') : welcomeView(),
  ];
}

function welcomeView(): m.Children {
  return m(
    'section.welcome',
    m('h1', 'What costs the time on your GPU, and why?'),
    m('p', 'For NVIDIA, AMD and Intel GPUs. Profiles are read in this browser and never leave your machine.'),
    m(
      '.drop',
      m('strong', 'Drop a profile, or the files or folder of one run'),
      m('button.button.primary', { onclick: openPicked }, 'Choose files'),
      m(
        'small',
        'PyTorch, JAX, Perfetto, Nsight Compute and Systems, rocprof, unitrace. Or a compiled library, Triton’s cache or a compiler’s log.',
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
