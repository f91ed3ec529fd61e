import type { ErrorCode } from '../model.js';

/** What every function of the package throws, but for an aborted signal's own reason. */
export interface WarplensError extends Error {
  code: ErrorCode | 'not-initialized' | 'freed' | 'crashed';
}

export function failure(code: WarplensError['code'], message: string): WarplensError {
  return Object.assign(new Error(message), { code });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
