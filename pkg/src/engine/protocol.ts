// The engine's protocol, as TypeScript sees it. The requests themselves are declared in Rust, in src/engine/requests.
import type { Answer, EngineRequest, EngineResponse, Question } from '../model.js';

// A Rust enum arrives as a union of objects that have one key each.
type Names<Union> = Union extends unknown ? keyof Union & string : never;
type At<Union, Name extends string> = Union extends unknown ? Union[keyof Union & Name] : never;

export type Topic = Names<EngineRequest>;
export type RequestName<T extends Topic> = Names<At<EngineRequest, T>>;
export type ArgumentsOf<T extends Topic, N extends string> = At<At<EngineRequest, T>, N>;
export type ResultOf<T extends Topic, N extends string> = At<At<EngineResponse, T>, N>;

export type QuestionName = Names<Question>;
export type QuestionOf<N extends QuestionName> = At<Question, N>;
export type AnswerTo<N extends QuestionName> = At<Answer, N>;

/** An engine, which answers at once if it is on this thread and later if it is elsewhere. */
export interface Caller {
  call<T extends Topic, N extends RequestName<T>>(
    topic: T,
    name: N,
    args: ArgumentsOf<T, N>,
  ): ResultOf<T, N> | Promise<ResultOf<T, N>>;
}

export function requestOf(topic: string, name: string, args: unknown): EngineRequest {
  return { [topic]: { [name]: args } } as EngineRequest;
}

export function resultOf<T extends Topic, N extends string>(
  response: EngineResponse,
  topic: T,
  name: N,
): ResultOf<T, N> {
  return (response as Record<T, Record<N, ResultOf<T, N>>>)[topic][name];
}

export function questionOf<N extends QuestionName>(name: N, args: QuestionOf<N>): Question {
  return { [name]: args } as unknown as Question;
}

export function answerTo<N extends QuestionName>(name: N, answer: Answer): AnswerTo<N> {
  return (answer as Record<N, AnswerTo<N>>)[name];
}

/** A request as the engine takes it: JSON, with every typed array moved out into a buffer of its own. */
export function encode(request: EngineRequest): { json: string; buffers: Uint8Array[] } {
  const buffers: Uint8Array[] = [];
  function encoded(_: string, value: unknown): unknown {
    // JSON has no NaN, and its `null` in that place would mean "unknown".
    if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
    if (typeof value === 'string') return value.toWellFormed();
    if (typeof value === 'bigint') return Number(value);
    if (!ArrayBuffer.isView(value)) return value;
    return { buffer: buffers.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) - 1 };
  }
  return { json: JSON.stringify(request, encoded), buffers };
}
