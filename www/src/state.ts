// The page's one state: what the viewer shows, and which tool is in front of it. The address is a view of that state.
// `record` writes the state into the address, and `follow` reads it back when the user has changed the address.
import m from 'mithril';
import {
  mountViewer,
  type AttachedFiles,
  type Place,
  type ViewerFile,
  type ViewerState,
} from 'warplens/viewer';
import { catalogues } from './catalogues.js';
import { calculatorLink, isTool, linkTo, placeLink, placeOf, route, type ToolName } from './route.js';

/** What an entry of the history holds beside its address: the files from disk, which no address can name. */
interface Entry {
  files?: string;
  baseline?: string;
  attachments?: string[];
  title?: string;
  device?: string;
  detail?: ViewerState['detail'];
  /** For when the address names a tool. */
  place?: Place;
  /** The inputs of both tools, for a reload while another page is shown. */
  queries?: Record<ToolName, string>;
  /**
   * What the entry stood for before its files failed to open, or the user cancelled them. The address then describes
   * the screen, but coming back to the entry tries those files again.
   */
  missed?: { href: string; entry: Entry };
}

/** Browsers ignore changes of the address that come too fast. */
const RETRY_MS = 1000;

/** Kept while a tool is shown. */
export const element = Object.assign(document.createElement('div'), { className: 'views' });
export const viewer = mountViewer(element, { catalogues, calculatorLink, onChange: () => record() });
/** The viewer's progress and errors, which stand above a tool. */
export const status = document.createElement('div');
viewer.mountStatus(status);

export const tools = {
  shown: undefined as ToolName | undefined,
  queries: { calculator: new URLSearchParams(), devices: new URLSearchParams() },
  /** Counts the times that the address has changed a tool's query. The tool then starts again from it. */
  visits: 0,
};

const filesByKey = new Map<string, readonly ViewerFile[]>();
/** As the link spelled them, which may be relative. */
const spellings = new WeakMap<URL, string>();
/** Set while the screen is catching up with the address. */
let following: object | undefined;
let entry: Entry = {};
/** A change of these is a step in the history. Any other change rewrites the current step. */
let stage: unknown[] = [];
let retry: ReturnType<typeof setTimeout> | undefined;

export function urlOf(text: string): URL {
  if (!URL.canParse(text, location.href)) throw new Error(`${text} is not the address of a file.`);
  const url = new URL(text, location.href);
  spellings.set(url, text);
  return url;
}

function keyOf(files: readonly ViewerFile[]): string {
  const key =
    [...filesByKey].find(([, known]) => known === files)?.[0] ??
    `${performance.timeOrigin} ${filesByKey.size}`;
  filesByKey.set(key, files);
  return key;
}

const keyIfFromDisk = (files: readonly ViewerFile[] = []): string | undefined =>
  files.every((file) => file instanceof URL) ? undefined : keyOf(files);

/** All the files that an entry stands for, as text to compare. */
function filesOf(href: string, { files, baseline, attachments = [] }: Entry): string {
  const query = new URL(href).searchParams;
  return JSON.stringify([query.getAll('url'), query.getAll('baseline'), files, baseline, attachments]);
}

function searchOf({ files, baseline = [], device, detail }: ViewerState): string {
  const query = new URLSearchParams();
  const add = (key: string, list: readonly ViewerFile[]): void =>
    list.forEach((file) => file instanceof URL && query.append(key, spellings.get(file) ?? file.href));
  add('url', files);
  if (query.size === 0) return '';
  if (device) query.set('device', device);
  if (detail) query.set('detail', detail);
  add('baseline', baseline);
  return `?${query}`;
}

/** `wanted` is what the entry stood for before the viewer tried to show it. */
export function record({ isStep = true, wanted }: { isStep?: boolean; wanted?: Entry['missed'] } = {}): void {
  if (following) return;
  const state = viewer.state();
  const { shown, queries } = tools;
  const fragment = shown ? linkTo(shown, queries[shown]) : placeLink(state.place);
  const url = new URL(
    location.pathname + searchOf(state) + (fragment === '#' ? '' : fragment),
    location.href,
  );
  const [before, earlier, { title, device, detail, place }] = [stage, entry, state];
  entry = {
    files: keyIfFromDisk(state.files),
    baseline: keyIfFromDisk(state.baseline),
    attachments: state.attachments?.map(keyOf),
    title,
    device,
    detail,
    place,
    queries: { calculator: String(queries.calculator), devices: String(queries.devices) },
  };
  const files = filesOf(url.href, entry);
  if (wanted) entry.missed = files === filesOf(wanted.href, wanted.entry) ? undefined : wanted;
  // Once the user has changed something here, the entry stands for that.
  else if (url.href === location.href && files === filesOf(url.href, earlier)) entry.missed = earlier.missed;
  stage = [shown, entry.files ?? url.searchParams.getAll('url').join(), state.place?.tab];
  if (isStep && stage.some((part, at) => part !== before[at])) history.pushState(entry, '', url);
  else history.replaceState(entry, '', url);
  document.title = title ? `${title} · warplens` : 'warplens';
  clearTimeout(retry);
  if (location.href !== url.href) retry = setTimeout(record, RETRY_MS);
  m.redraw();
}

/** Brings the profile to the front once `read` has opened it. If that fails, the user is still at their tool. */
export async function showOnceRead(read: () => Promise<boolean>): Promise<void> {
  const [{ shown }, { files }] = [tools, viewer.state()];
  if (!(await read())) return;
  // The user may have gone to another page meanwhile.
  if (tools.shown === shown) tools.shown = undefined;
  // Other files have had a step of their own, and leaving the tool belongs to it.
  record({ isStep: viewer.state().files === files });
}

function stateOfAddress(): ViewerState {
  const query = new URLSearchParams(location.search);
  const { page, query: placeQuery } = route();
  const listed = (name: string, key = ''): readonly ViewerFile[] =>
    filesByKey.get(key) ?? query.getAll(name).map(urlOf);
  return {
    files: listed('url', entry.files),
    baseline: listed('baseline', entry.baseline),
    attachments: entry.attachments?.flatMap((key) =>
      filesByKey.has(key) ? [filesByKey.get(key) as AttachedFiles] : [],
    ),
    device: query.get('device') ?? entry.device,
    detail: query.get('detail') === 'kernels' ? 'kernels' : entry.detail,
    place: isTool(page) ? entry.place : placeOf(page, placeQuery),
  };
}

export function start(): void {
  const { queries } = (history.state as Entry | null) ?? {};
  for (const name of ['calculator', 'devices'] as const)
    tools.queries[name] = new URLSearchParams(queries?.[name]);
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  follow(navigation?.type === 'back_forward' ? 'history' : 'load');
}

/** A `link` is one within the page, which changes only the fragment and so cancels no reading. */
export function follow(cause: 'load' | 'history' | 'link'): void {
  const isLink = cause === 'link';
  const { missed, ...kept } = isLink ? entry : ((history.state as Entry | null) ?? {});
  const again = cause === 'history' ? missed : undefined;
  entry = again?.entry ?? kept;
  history.replaceState(entry, '', again?.href);
  const { page, query } = route();
  tools.shown = isTool(page) ? page : undefined;
  if (isTool(page)) {
    tools.queries[page] = query;
    tools.visits++;
  }
  m.redraw();
  if (isLink && (following || isTool(page) || placeLink(viewer.state().place) === linkTo(page, query)))
    return record({ isStep: false });

  void catchUp();
}

async function catchUp(): Promise<void> {
  const mine = (following = {});
  const { files, baseline, attachments, title } = entry;
  const wanted = { href: location.href, entry };
  try {
    viewer.showError(undefined);
    await viewer.restore(stateOfAddress());
    const isLost = (key?: string): boolean => key !== undefined && !filesByKey.has(key);
    const lost = isLost(files)
      ? title
      : isLost(baseline)
        ? 'The baseline'
        : attachments?.some(isLost) && 'An attachment';
    if (lost)
      viewer.showError(`${lost} came from your disk, which a page cannot read by itself. Open it again.`);
  } catch (error) {
    viewer.showError((error as Error).message);
  }
  if (following !== mine) return;
  following = undefined;
  // Whatever failed or was cancelled leaves the address too.
  record({ isStep: false, wanted });
}
