// Finds Chromium and starts it with its traffic confined to the test's own servers.
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { findBrowser } from './find-browser.mjs';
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

/** As root on Debian, a missing one is installed. */
export function findChromium() {
  return findBrowser({
    name: 'Chromium',
    programs: PROGRAM_NAMES,
    places: USUAL_PLACES,
    debianPackage: 'chromium',
  });
}

/**
 * Starts a headless browser with an empty profile and returns its Playwright context; `close()` ends all of it.
 * Requests to anything but `origins` are refused and listed in the context's `refused`.
 *
 * @param {{ origins: string[], extension?: string, flags?: string[] }} options `extension` is an unpacked extension's folder.
 * @returns {Promise<import('playwright-core').BrowserContext & { refused: string[] }>}
 */
export async function launchChromium({ origins, extension, flags = [] }) {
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
        ...flags,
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
