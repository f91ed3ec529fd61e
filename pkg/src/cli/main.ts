// Launches the command, which is written in Rust (src/command), and does what it asks of the machine.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fullEngine } from '../api/shared-engine.js';
import { dataOf, messageOf } from '../engine/errors.js';
import type { ErrorCode, HostCall, HostReply } from '../model.js';
import { look } from './disk.js';
import { addCatalogue, open } from './open.js';
import { findProgram, removeTemporaryFiles, runProgram, temporaryPath } from './programs.js';
import { Server } from './server.js';

const CRASHED = 2;

/** Returns the exit code. */
export async function main(args: string[]): Promise<number> {
  const [engine, server] = [fullEngine(), new Server()];
  try {
    const command = engine.call('command', 'start', { args });
    for (let reply: HostReply | undefined; ;) {
      const call = engine.call('command', 'resume', { command, reply });
      if ('exit' in call) return call.exit.code;
      reply = await perform(call, server).catch((error: unknown) => {
        // The command was in the engine, so it cannot report this itself.
        if (engine.isLost) throw error;
        return { failed: failureOf(error) };
      });
    }
  } catch (error) {
    console.error(`warplens: ${messageOf(error)}`);
    return CRASHED;
  } finally {
    removeTemporaryFiles();
  }
}

type Call = Exclude<HostCall, { exit: unknown }>;

async function perform(call: Call, server: Server): Promise<HostReply> {
  if ('open' in call) return { profile: await open(call.open) };
  if ('read' in call) return { bytes: new Uint8Array(readFileSync(call.read.path)) };
  return { value: (await valueOf(call, server)) ?? null };
}

function valueOf(call: Exclude<Call, { open: unknown } | { read: unknown }>, server: Server): unknown {
  if ('print' in call) return void process.stdout.write(call.print.text);
  if ('warn' in call) return console.error(call.warn.text);
  if ('isTerminal' in call) return process.stdout.isTTY === true;
  if ('look' in call) return look(call.look.path);
  if ('addCatalogue' in call) return addCatalogue(call.addCatalogue.file);
  if ('findProgram' in call) return findProgram(call.findProgram.name);
  if ('runProgram' in call) return runProgram(call.runProgram.path, call.runProgram.args);
  if ('temporaryPath' in call) return temporaryPath(call.temporaryPath.name);
  if ('builtFolder' in call) return builtFolder(call.builtFolder.name);
  if ('listen' in call) return server.listen(call.listen.address, call.listen.port);
  if ('nextVisit' in call) return server.nextVisit();
  return server.respond(call.respond);
}

/** Node's own errors have codes too, such as `EACCES`, which mean nothing to the engine. */
function failureOf(error: unknown): Extract<HostReply, { failed: unknown }>['failed'] {
  const { code, reason, message } = dataOf(error);
  return { code: reason === undefined ? null : (code as ErrorCode), message };
}

function builtFolder(name: string): string | null {
  const folder = fileURLToPath(new URL(name, import.meta.url));
  return existsSync(folder) ? folder : null;
}
