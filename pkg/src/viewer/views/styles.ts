import colours from './colours.css';
import comparison from './comparison.css';
import details from './details.css';
import findings from './findings.css';
import panels from './panels.css';
import pictures from './pictures.css';
import root from './root.css';
import source from './source.css';
import table from './table.css';

const VIEWS = [root, colours, details, table, panels, pictures, findings, comparison, source].join('\n');
const sheets = new Map<string, CSSStyleSheet>();

/**
 * Gives an element the styles of the views, and any `others`. A constructed sheet passes a strict content security
 * policy, and survives a host that empties the page.
 */
export function adoptStyles(element: HTMLElement, ...others: string[]): void {
  const top = element.getRootNode();
  const owner = top instanceof ShadowRoot ? top : document;
  const missing = [VIEWS, ...others]
    .map(sheetOf)
    .filter((sheet) => !owner.adoptedStyleSheets.includes(sheet));
  if (missing.length > 0) owner.adoptedStyleSheets = [...owner.adoptedStyleSheets, ...missing];
}

function sheetOf(text: string): CSSStyleSheet {
  let sheet = sheets.get(text);
  if (!sheet) {
    sheets.set(text, (sheet = new CSSStyleSheet()));
    sheet.replaceSync(text);
  }
  return sheet;
}
