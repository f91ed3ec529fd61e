// Runs in the extension's own world. The page's world, where the plugin must run, cannot ask for this address.
declare const chrome: { runtime: { getURL(path: string): string } };

document.documentElement.dataset.warplensBase = chrome.runtime.getURL('');

export {};
