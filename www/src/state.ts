// The page's one state: what the viewer shows, and which tool is in front of it. The address is a view of that state.
// `record` writes the state into the address, and `follow` reads it back when the user has changed the address.
import m from 'mithril';
import { mountViewer, type Place, type ViewerFile, type ViewerState } from 'warplens/viewer';
import { catalogues } from './catalogues.js';
import { calculatorLink, isTool, linkTo, placeLink, placeOf, route, type ToolName } from './route.js';

/** What an entry of the history holds beside its address: the files from disk, which no address can name. */
interface Entry {
  files?: string;
  baseline?: string;
  title?: string;
  device?: string;
  /** For when the address names a tool. */
  place?: Place;
}

/** Browsers ignore changes of the address that come too fast. */
const RETRY_MS = 1000;

/** Kept while a tool is shown. */
export const element = Object.assign(document.createElement('div'), { className: 'views' });
export const viewer = mountViewer(element, { catalogues, calculatorLink, onChange: () => record() });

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
let isStepTaken = false;
let retry: ReturnType<typeof setTimeout> | undefined;

export function urlOf(text: string): URL {
  if (!URL.canParse(text, location.href)) throw new Error(`${text} is not the address of a file.`);
  const url = new URL(text, location.href);
  spellings.set(url, text);
  return url;
}

function keyOf(files: readonly ViewerFile[] = []): string | undefined {
  if (files.every((file) => file instanceof URL)) return undefined;
  const key =
    [...filesByKey].find(([, known]) => known === files)?.[0] ??
    `${performance.timeOrigin} ${filesByKey.size}`;
  filesByKey.set(key, files);
  return key;
}

function searchOf({ files, baseline = [], device }: ViewerState): string {
  const query = new URLSearchParams();
  const add = (key: string, list: readonly ViewerFile[]): void =>
    list.forEach((file) => file instanceof URL && query.append(key, spellings.get(file) ?? file.href));
  add('url', files);
  if (query.size === 0) return '';
  if (device) query.set('device', device);
  add('baseline', baseline);
  return `?${query}`;
}

export function record({ isStep = true } = {}): void {
  if (following) return;
  const state = viewer.state();
  const { shown, queries } = tools;
  const fragment = shown ? linkTo(shown, queries[shown]) : placeLink(state.place);
  const url = new URL(
    location.pathname + searchOf(state) + (fragment === '#' ? '' : fragment),
    location.href,
  );
  const [before, { title, device, place }] = [stage, state];
  entry = { files: keyOf(state.files), baseline: keyOf(state.baseline), title, device, place };
  stage = [shown, entry.files ?? url.searchParams.getAll('url').join(), state.place?.tab];
  if (isStep && !isStepTaken && stage.some((part, at) => part !== before[at]))
    history.pushState(entry, '', url);
  else history.replaceState(entry, '', url);
  document.title = title ? `${title} · warplens` : 'warplens';
  clearTimeout(retry);
  if (location.href !== url.href) retry = setTimeout(record, RETRY_MS);
  m.redraw();
}

/** Brings the profile to the front, so that the user sees the progress of what `read` opens. */
export async function showReading(read: () => Promise<unknown>): Promise<void> {
  const wasBehindTool = tools.shown !== undefined;
  tools.shown = undefined;
  isStepTaken = false;
  record();
  // Leaving the tool and opening the profile are one step.
  isStepTaken = wasBehindTool;
  await read();
  isStepTaken = false;
}

function stateOfAddress(): ViewerState {
  const query = new URLSearchParams(location.search);
  const { page, query: placeQuery } = route();
  const listed = (name: string, key = ''): readonly ViewerFile[] =>
    filesByKey.get(key) ?? query.getAll(name).map(urlOf);
  return {
    files: listed('url', entry.files),
    baseline: listed('baseline', entry.baseline),
    device: query.get('device') ?? entry.device,
    place: isTool(page) ? entry.place : placeOf(page, placeQuery),
  };
}

/** `isLink` is set for a link within the page, which changes only the fragment and so cancels no reading. */
export function follow({ isLink = false } = {}): void {
  const { page, query } = route();
  tools.shown = isTool(page) ? page : undefined;
  if (isTool(page)) {
    tools.queries[page] = query;
    tools.visits++;
  }
  m.redraw();
  if (!isLink) entry = (history.state as Entry | null) ?? {};
  history.replaceState(entry, '');
  if (isLink && (following || isTool(page) || placeLink(viewer.state().place) === linkTo(page, query)))
    return record({ isStep: false });

  void catchUp();
}

async function catchUp(): Promise<void> {
  const mine = (following = {});
  const { files, baseline, title } = entry;
  try {
    viewer.showError(undefined);
    await viewer.restore(stateOfAddress());
    const isLost = (key?: string): boolean => key !== undefined && !filesByKey.has(key);
    const lost = isLost(files) ? title : isLost(baseline) && 'The baseline';
    if (lost)
      viewer.showError(`${lost} came from your disk, which a page cannot read by itself. Open it again.`);
  } catch (error) {
    viewer.showError((error as Error).message);
  }
  if (following !== mine) return;
  following = undefined;
  // Whatever failed or was cancelled leaves the address too.
  record({ isStep: false });
}
