import type { ErrorCode } from '../model.js';

/** What every function of the package throws, except that an aborted signal throws its own reason. */
export interface WarplensError extends Error {
  code: ErrorCode | 'not-initialized' | 'freed' | 'crashed';
  /** The input at fault, such as `blockSize`, if the error is known to be about one. */
  field?: string | null;
  /** What is wrong with that input, without its name. */
  reason?: string | null;
}

export function failure(code: WarplensError['code'], message: string): WarplensError {
  return Object.assign(new Error(message), { code });
}

/** @internal An error as plain data, which is how it leaves the engine or a Worker. */
export type ErrorData = Pick<WarplensError, 'message' | 'field' | 'reason'> & Partial<WarplensError>;

/** @internal */
export function errorOf({ message, ...fields }: ErrorData): Error {
  return Object.assign(new Error(message), fields);
}

/** @internal */
export function dataOf(error: unknown): ErrorData {
  const { code, field, reason } = Object(error) as Partial<WarplensError>;
  return { message: messageOf(error), code, field, reason };
}

/** @internal */
export function wrongType(field: string, value: unknown, expected: string): WarplensError {
  const reason = `found ${value === null ? 'null' : typeof value}, expected ${expected}`;
  return Object.assign(failure('invalid-input', `${field}: ${reason}`), { field, reason });
}

/** @internal For an argument that holds options. A default value serves only where it is left out. */
export function checkedOptions<T>(options: T): T {
  if (typeof options !== 'object' || options === null) throw wrongType('options', options, 'an object');
  return options;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
