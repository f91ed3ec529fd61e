// Translates the types of pkg/src/model.ts, which come from Rust, into those of warplens.model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './process.mjs';

const HEAD = `# Generated from the Rust types by scripts/python-types.mjs.
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

from typing_extensions import NotRequired, TypedDict
`;
// TypeScript does not tell whole numbers from others. To a type checker, an int is also a float.
const PLAIN = {
  string: 'str',
  number: 'float',
  bigint: 'int',
  boolean: 'bool',
  null: 'None',
  Uint8Array: 'bytes',
};

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export function pythonTypes() {
  const text = readFileSync(join(ROOT, 'pkg/src/model.ts'), 'utf8');
  const file = ts.createSourceFile('model.ts', text, ts.ScriptTarget.Latest, true);
  const aliases = new Map(file.statements.map(({ name, type }) => [name.text, type]));
  const declarations = [];

  /** `undefined` for a type that is not one object with fixed keys. */
  function membersOf(node) {
    if (ts.isTypeLiteralNode(node)) return node.members;
    if (aliases.has(node.getText())) return membersOf(aliases.get(node.getText()));
    const parts = ts.isIntersectionTypeNode(node) ? node.types.map(membersOf) : [undefined];
    return parts.every(Boolean) ? parts.flatMap((members) => [...members]) : undefined;
  }

  function declareDict(name, members) {
    const fields = members.map(({ name: { text: key }, type, questionToken }) => {
      const own = typeOf(type, `${name}_${snakeCase(key)}`);
      return `"${snakeCase(key)}": ${questionToken ? `NotRequired[${own}]` : own}`;
    });
    // Not as a class, since a key may be a word of Python's own, such as `from`.
    declarations.push(`${name} = TypedDict("${name}", {${fields.join(', ')}})`);
    return name;
  }

  /** `name` is for an object that has none. */
  function typeOf(node, name) {
    const each = (nodes) => nodes.map((it, at) => typeOf(it, `${name}_${at}`));
    if (aliases.has(node.getText())) return node.getText();
    if (membersOf(node)) return declareDict(name, membersOf(node));
    if (ts.isParenthesizedTypeNode(node)) return typeOf(node.type, name);
    if (ts.isUnionTypeNode(node)) return each(node.types).join(' | ');
    if (ts.isTupleTypeNode(node)) return `Sequence[${[...new Set(each(node.elements))].join(' | ')}]`;
    if (ts.isMappedTypeNode(node)) return `dict[str, ${typeOf(node.type, name)}]`;
    if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) return `Literal[${node.getText()}]`;
    if (node.typeName?.text === 'Array') return `list[${typeOf(node.typeArguments[0], name)}]`;
    return PLAIN[node.getText()] ?? 'Any';
  }

  for (const [name, node] of aliases) {
    if (membersOf(node)) declareDict(name, membersOf(node));
    else declarations.push(`${name}: TypeAlias = ${typeOf(node, `${name}_`)}`);
  }
  return [HEAD, ...declarations, ''].join('\n');
}
