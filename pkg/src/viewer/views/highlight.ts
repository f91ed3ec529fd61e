// Source code as lines of coloured pieces. It goes through a syntax tree and never through HTML, so it stays text.
import cpp from 'highlight.js/lib/languages/cpp';
import python from 'highlight.js/lib/languages/python';
import { createLowlight } from 'lowlight';

export interface Token {
  text: string;
  /** Such as `hljs-keyword`. */
  kind?: string;
}

type Node = ReturnType<ReturnType<typeof createLowlight>['highlight']>['children'][number];

/** A longer file would hold up the page for seconds. */
const LONGEST_HIGHLIGHTED = 500_000;

export function highlighted(source: string, language: string): Token[][] {
  const text = source.replaceAll('\r', '').replace(/\n$/, '');
  const lines: Token[][] = [[]];
  const add = (node: Node, kind?: string): void => {
    if (node.type === 'element') {
      const [own] = node.properties.className as string[];
      for (const child of node.children) add(child, own);
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((piece, index) => {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push({ text: piece, kind });
      });
    }
  };
  if (text.length > LONGEST_HIGHLIGHTED) add({ type: 'text', value: text });
  else for (const node of createLowlight({ cpp, python }).highlight(language, text).children) add(node);
  return lines;
}
