import { findProgram, isFile, run } from '../../../scripts/process.mjs';

/** The path of a browser. The variable of its name, in capitals, chooses one. */
export function findBrowser({ name, programs, places, debianPackage }) {
  const variable = name.toUpperCase();
  const chosen = process.env[variable];
  if (chosen) {
    const path = isFile(chosen) ? chosen : findProgram([chosen]);
    if (!path) throw new Error(`${variable} is set to ${chosen}, which is not a program.`);
    return path;
  }
  const find = () => findProgram(programs) ?? places.find(isFile);
  if (!find()) installOnDebian(debianPackage);
  if (!find()) throw new Error(`The browser tests need ${name}. Install it, or set ${variable} to its path.`);
  return find();
}

function installOnDebian(name) {
  if (process.getuid?.() !== 0 || !isFile('/etc/debian_version')) return;
  console.error(`Installing ${name} with apt-get`);
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-qq', '--no-install-recommends', name, 'fonts-liberation'], options);
}
