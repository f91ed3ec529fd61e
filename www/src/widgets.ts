import m from 'mithril';
import { messageOf } from '../../pkg/src/api/errors.js';

export { valueOf } from '../../pkg/src/viewer/views/input.js';

/** Shows a failure in place of the content. */
export function orError(view: () => m.Children): m.Children {
  try {
    return view();
  } catch (error) {
    return m('p.pf-wl-notice.pf-wl-notice--error', { role: 'alert' }, messageOf(error));
  }
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'text/html' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
