import type { ErrorCode } from '../model.js';

/** What every function of the package throws, but for an aborted signal's own reason. */
export interface WarplensError extends Error {
  code: ErrorCode | 'not-initialized' | 'freed' | 'crashed';
}

export function failure(code: WarplensError['code'], message: string): WarplensError {
  return Object.assign(new Error(message), { code });
}

/** @internal */
export function wrongType(field: string, value: unknown, expected: string): WarplensError {
  return failure(
    'invalid-input',
    `${field}: found ${value === null ? 'null' : typeof value}, expected ${expected}`,
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
