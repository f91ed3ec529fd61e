// Perfetto has no API for adding a plugin to a built UI. This rests on its debug globals, so each is checked.
import { initialize } from '../engine/full-module.js';
import { messageOf } from '../engine/errors.js';
import type { Connect } from '../engine/connection.js';
import type { App } from './host.js';
import { createPlugin, type Registrations } from './plugin.js';

const BOOT_TIMEOUT_MS = 60_000;
const POLL_MS = 25;
const NEEDED = ['getAllPlugins', 'registerPlugin', 'activatePlugins'] as const;

const page = globalThis as { app?: App; warplens?: Promise<Registrations> };

/** Adds the plugin to the Perfetto UI of this page, once, and leaves the result in `window.warplens`. */
export function sideload(wasm: URL | Promise<URL>, connect: Connect): Promise<Registrations> {
  if (!page.warplens) {
    page.warplens = install(wasm, connect);
    page.warplens.catch(announce);
  }
  return page.warplens;
}

async function install(wasm: URL | Promise<URL>, connect: Connect): Promise<Registrations> {
  const [app] = await Promise.all([bootedApp(), initialize(wasm)]);
  const { plugins } = app;
  const plugin = createPlugin(connect);
  if (plugins.getAllPlugins().some(({ desc }) => desc.id === plugin.id))
    throw new Error('This UI already has it built in.');
  // Activation replaces the list, so those already active must be named again.
  const ids = [
    ...plugins.getAllPlugins().flatMap(({ active, desc }) => (active ? [desc.id] : [])),
    plugin.id,
  ];
  // A load under way has already taken its list of plugins.
  while (app.isLoadingTrace) await pause();
  plugins.registerPlugin(plugin);
  if (plugins.activatePlugins.length === 0) plugins.activatePlugins(ids);
  else plugins.activatePlugins(app, ids);
  if (app.trace) plugin.attach(app.trace);
  return plugin.registrations;
}

async function bootedApp(): Promise<App> {
  for (let waited = 0; waited < BOOT_TIMEOUT_MS; waited += POLL_MS) {
    const { app } = page;
    const missing = app && NEEDED.find((name) => typeof app.plugins?.[name] !== 'function');
    if (missing)
      throw new Error(`This Perfetto UI has no app.plugins.${missing}. Version 52 or later is needed.`);
    if (app?.plugins.getAllPlugins().length) return app;
    await pause();
  }
  throw new Error('No Perfetto UI started on this page: window.app is missing.');
}

function pause(): Promise<void> {
  return new Promise((resume) => setTimeout(resume, POLL_MS));
}

function announce(error: unknown): void {
  const notice = document.createElement('div');
  notice.textContent = `warplens could not be added. ${messageOf(error)}`;
  notice.role = 'alert';
  notice.style.cssText =
    'position:fixed;z-index:9999;right:12px;bottom:12px;padding:10px;background:#b3261e;color:#fff;font:14px sans-serif';
  notice.onclick = () => notice.remove();
  // The host empties <body> as it starts.
  document.documentElement.append(notice);
  console.error(notice.textContent);
}
