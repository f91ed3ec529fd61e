// Finds Chromium and starts it with its traffic confined to the test's own servers.
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { findProgram, isFile, run } from '../../../scripts/process.mjs';
import { startRefusingProxy } from './refusing-proxy.mjs';

// Chromium first: Google's builds ignore --load-extension.
const PROGRAM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const USUAL_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ...['Chromium', 'Google/Chrome'].flatMap((product) =>
    ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)']
      .filter((variable) => process.env[variable])
      .map((variable) => join(process.env[variable], product, 'Application/chrome.exe')),
  ),
];
const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];
const LOOPBACK_HOSTS = ['127.0.0.1', 'localhost', '[::1]'];

/** The path of Chromium. As root on Debian, a missing one is installed. */
export function findChromium() {
  const chosen = process.env.CHROMIUM;
  if (chosen) {
    const path = isFile(chosen) ? chosen : findProgram([chosen]);
    if (!path) throw new Error(`CHROMIUM is set to ${chosen}, which is not a program.`);
    return path;
  }
  const path = findProgram(PROGRAM_NAMES) ?? USUAL_PLACES.find(isFile) ?? installOnDebian();
  if (!path) throw new Error('The browser tests need Chromium. Install it, or set CHROMIUM to its path.');
  return path;
}

function installOnDebian() {
  if (process.getuid?.() !== 0 || !isFile('/etc/debian_version')) return undefined;
  console.error('Installing Chromium with apt-get');
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-qq', '--no-install-recommends', 'chromium', 'fonts-liberation'], options);
  return findProgram(PROGRAM_NAMES);
}

/**
 * Starts a headless browser with an empty profile and returns its Playwright context; `close()` ends all of it.
 * Requests to anything but `origins` are refused and listed in the context's `refused`.
 *
 * @param {{ origins: string[], extension?: string }} options `extension` is an unpacked extension's folder.
 * @returns {Promise<import('playwright-core').BrowserContext & { refused: string[] }>}
 */
export async function launchChromium({ origins, extension }) {
  // Chromium exempts all of loopback from a proxy unless told not to, and Perfetto probes a port there.
  const direct = ['<-loopback>', ...origins.map(loopbackAddress)];
  const executablePath = findChromium();
  const proxy = await startRefusingProxy();
  try {
    const context = await chromium.launchPersistentContext('', {
      executablePath,
      viewport: { width: 1280, height: 720 },
      ignoreDefaultArgs: extension ? ['--disable-extensions'] : [],
      args: [
        ...QUIET_FLAGS,
        `--proxy-server=${proxy.url}`,
        `--proxy-bypass-list=${direct.join(';')}`,
        ...(extension ? [`--load-extension=${resolve(extension)}`] : []),
      ],
    });
    context.on('close', proxy.close);
    return Object.assign(context, { refused: proxy.refused });
  } catch (error) {
    proxy.close();
    throw error;
  }
}

function loopbackAddress(origin) {
  const { host, hostname, port } = new URL(origin);
  if (LOOPBACK_HOSTS.includes(hostname) && port) return host;
  throw new Error(`${origin} is not a test server: expected a loopback address with a port.`);
}
