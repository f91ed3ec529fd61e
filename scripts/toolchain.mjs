// Finds or installs a Rust that can build for WebAssembly.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { cachePath } from './cache.mjs';
import { findProgram, run } from './process.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';

const CONDA_VERSION = '1.96.0';
const CONDA_PREFIX = cachePath(`rust-${CONDA_VERSION}`);
const CONDA_BIN = join(CONDA_PREFIX, process.platform === 'win32' ? 'Library/bin' : 'bin');
// Without a route to its server, rustup retries for minutes.
const RUSTUP_TIMEOUT_MS = 45_000;

const HOW_TO_INSTALL = `warplens needs Rust with the ${WASM_TARGET} target. Do one of these, then try again:
  - install rustup (https://rustup.rs) and run: rustup target add ${WASM_TARGET}
  - put micromamba, mamba or conda on the PATH; Rust ${CONDA_VERSION} then goes into ${CONDA_PREFIX}`;

let toolchainEnv;

/** Runs cargo. The options, the result and the errors are those of `run`; `options.env` adds variables. */
export function cargo(args, options = {}) {
  return run('cargo', args, { ...options, env: { ...toolchainEnvironment(), ...options.env } });
}

/** The variables for any program that runs cargo. */
export function toolchainEnvironment() {
  toolchainEnv ??= findToolchain() ?? addTargetWithRustup() ?? installWithConda();
  if (!toolchainEnv) throw new Error(HOW_TO_INSTALL);
  return toolchainEnv;
}

/** The environment in which `cargo` and `rustc` have the target, or `undefined`. */
function findToolchain() {
  // The whole folder goes first: conda's Rust links with the C compiler that lies beside it.
  // Cargo prefers its home's clippy and rustfmt unless the PATH gives that folder a later place.
  const cargoBin = join(process.env.CARGO_HOME || join(homedir(), '.cargo'), 'bin');
  const condaEnv = { ...process.env, PATH: [CONDA_BIN, process.env.PATH, cargoBin].join(delimiter) };
  return [process.env, condaEnv].find(hasWasmTarget);
}

function hasWasmTarget(env) {
  try {
    const args = ['--print', 'target-libdir', '--target', WASM_TARGET];
    return existsSync(run('rustc', args, { env, stdio: 'pipe' }).trim());
  } catch {
    return false;
  }
}

function addTargetWithRustup() {
  return install(['rustup'], ['target', 'add', WASM_TARGET], { timeout: RUSTUP_TIMEOUT_MS });
}

function installWithConda() {
  const packages = [`rust=${CONDA_VERSION}`, `rust-std-${WASM_TARGET}=${CONDA_VERSION}`];
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', CONDA_PREFIX, ...channel, ...packages];
  return install(['micromamba', 'mamba', 'conda'], args);
}

function install(installers, args, options) {
  const installer = findProgram(installers);
  if (!installer) return undefined;
  console.error(`Getting Rust's ${WASM_TARGET} target with ${installer}`);
  try {
    // Standard output is kept for cargo, whose caller may parse it.
    run(installer, args, { ...options, stdio: ['ignore', process.stderr, process.stderr] });
  } catch (error) {
    console.error(error.message);
    return undefined;
  }
  return findToolchain();
}
