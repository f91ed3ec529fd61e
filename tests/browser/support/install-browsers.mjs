// Runs before any test, as two test files that both installed a browser would meet apt's lock.
import { findChromium } from './chromium.mjs';
import { findFirefox } from './firefox.mjs';

export function setup() {
  for (const find of [findChromium, findFirefox]) {
    try {
      find();
    } catch (error) {
      // Only the tests that need this browser fail.
      console.error(error.message);
    }
  }
}
