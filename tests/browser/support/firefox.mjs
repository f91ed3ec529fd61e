// Playwright drives only its own build of Firefox. Puppeteer drives any, through WebDriver BiDi.
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findBrowser } from './find-browser.mjs';
import { startRefusingProxy } from './refusing-proxy.mjs';

/** As root on Debian, a missing one is installed. */
export function findFirefox() {
  const places = [
    '/Applications/Firefox.app/Contents/MacOS/firefox',
    join(process.env.PROGRAMFILES ?? '', 'Mozilla Firefox/firefox.exe'),
  ];
  return findBrowser({
    name: 'Firefox',
    programs: ['firefox-esr', 'firefox'],
    places,
    debianPackage: 'firefox-esr',
  });
}

/** Starts a headless browser with an empty profile, whose requests beyond loopback are refused. */
export async function launchFirefox() {
  const proxy = await startRefusingProxy();
  const { hostname, port } = new URL(proxy.url);
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    timeout: 120_000,
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.http': hostname,
      'network.proxy.http_port': Number(port),
      'network.proxy.ssl': hostname,
      'network.proxy.ssl_port': Number(port),
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
    },
  });
  return browser.on('disconnected', proxy.close);
}
