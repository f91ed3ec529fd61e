// The views as a widget in a notebook, in the form that anywidget loads. The profile stays in the kernel.
import { kernelConnection, type Channel } from '../engine/kernel-connection.js';
import type { Handle } from '../model.js';
import type { Theme } from '../viewer/options.js';
import { Viewer } from '../viewer/viewer.js';

const HEIGHT = '640px';

interface Model extends Channel {
  get(name: 'profile'): Handle;
  get(name: 'overview_class'): string;
}

/** JupyterLab and VS Code each say this in their own way. */
function hostTheme(): Theme {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === 'true' ? 'light' : 'dark';
  return vscodeThemeKind ? (vscodeThemeKind.endsWith('light') ? 'light' : 'dark') : 'auto';
}

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  const [frame, style] = [document.createElement('div'), document.createElement('style')];
  frame.style.cssText = `height: ${HEIGHT}; resize: vertical; overflow: hidden; border: 1px solid #8884`;
  // JupyterLab then leaves the keys to the views.
  frame.dataset.lmSuppressShortcuts = 'true';
  el.append(frame, style);
  const viewer = new Viewer(() => kernelConnection(model), { theme: hostTheme() });
  const themes = new MutationObserver(() => viewer.setTheme(hostTheme()));
  themes.observe(document.body, { attributeFilter: ['data-jp-theme-light', 'data-vscode-theme-kind'] });
  viewer.mount(frame);
  void viewer.load({ files: [] }, { input: { profile: model.get('profile') } }).then((isShown) => {
    // The static overview is for when there is no kernel.
    if (isShown) style.textContent = `.${model.get('overview_class')} { display: none }`;
  });
  return () => {
    themes.disconnect();
    viewer.destroy();
  };
}

export default { render };
