// Reads and writes just enough of WebAssembly's binary format to weigh and name functions.
const [CUSTOM, CODE, DATA, FUNCTION_NAMES] = [0, 10, 11, 1];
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

function* sectionsOf(module, first = HEADER_BYTES) {
  for (let at = first; at < module.length;) {
    const [size, start] = readNumber(module, at + 1);
    yield {
      id: module[at],
      whole: module.subarray(at, start + size),
      content: module.subarray(start, start + size),
    };
    at = start + size;
  }
}

const contentOf = (sections, wanted) => [...sections].find(({ id }) => id === wanted).content;

function importedFunctionCount(module) {
  return WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(({ kind }) => kind === 'function')
    .length;
}

export const dataOf = (module) => contentOf(sectionsOf(module), DATA);

export function functionBodies(module) {
  const code = contentOf(sectionsOf(module), CODE);
  const [count, first] = readNumber(code, 0);
  let end = first;
  return Array.from({ length: count }, () => {
    const [size, start] = readNumber(code, end);
    end = start + size;
    return code.subarray(start, end);
  });
}

/** One for each of the `functionBodies`. */
export function functionNames(module) {
  const [section] = WebAssembly.Module.customSections(new WebAssembly.Module(module), 'name');
  const entries = contentOf(sectionsOf(Buffer.from(section), 0), FUNCTION_NAMES);
  const [names, first] = [functionBodies(module).fill(''), importedFunctionCount(module)];
  for (let [, at] = readNumber(entries, 0); at < entries.length;) {
    const [index, afterIndex] = readNumber(entries, at);
    const [size, start] = readNumber(entries, afterIndex);
    at = start + size;
    if (index >= first) names[index - first] = entries.toString('utf8', start, at);
  }
  return names;
}

/** The module without its custom sections, and with a name for each of its `functionBodies`. */
export function withFunctionNames(module, names) {
  const first = importedFunctionCount(module);
  const entries = Buffer.concat(
    names.flatMap((name, index) => [number(first + index), sized(Buffer.from(name))]),
  );
  const kept = [...sectionsOf(module)].filter(({ id }) => id !== CUSTOM).map(({ whole }) => whole);
  const section = sized(
    sized(Buffer.from('name')),
    number(FUNCTION_NAMES),
    sized(number(names.length), entries),
  );
  return Buffer.concat([module.subarray(0, HEADER_BYTES), ...kept, number(CUSTOM), section]);
}
