// Reads and writes just enough of WebAssembly's binary format to name functions.
const [CUSTOM, CODE, FUNCTION_NAMES] = [0, 10, 1];
const HEADER_BYTES = 8;

/** The unsigned LEB128 number at `at`, and the position after it. */
function readNumber(bytes, at) {
  let value = 0;
  for (let scale = 1; ; scale *= 128) {
    value += (bytes[at] & 127) * scale;
    if (bytes[at++] < 128) return [value, at];
  }
}

const number = (value) => Buffer.from(value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)]);
const sized = (...parts) => Buffer.concat([number(Buffer.concat(parts).length), ...parts]);

function* sectionsOf(module) {
  for (let at = HEADER_BYTES; at < module.length; ) {
    const [size, start] = readNumber(module, at + 1);
    yield { id: module[at], whole: module.subarray(at, start + size), content: module.subarray(start, start + size) };
    at = start + size;
  }
}

export function functionBodies(module) {
  const code = [...sectionsOf(module)].find(({ id }) => id === CODE).content;
  let [count, end] = readNumber(code, 0);
  return Array.from({ length: count }, () => {
    const [size, start] = readNumber(code, end);
    end = start + size;
    return code.subarray(start, end);
  });
}

/** The module without its custom sections, and with a name for each of its `functionBodies`. */
export function withFunctionNames(module, names) {
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  const first = imports.filter(({ kind }) => kind === 'function').length;
  const entries = Buffer.concat(names.flatMap((name, index) => [number(first + index), sized(Buffer.from(name))]));
  const kept = [...sectionsOf(module)].filter(({ id }) => id !== CUSTOM).map(({ whole }) => whole);
  const section = sized(sized(Buffer.from('name')), number(FUNCTION_NAMES), sized(number(names.length), entries));
  return Buffer.concat([module.subarray(0, HEADER_BYTES), ...kept, number(CUSTOM), section]);
}
