import comparison from './comparison.css';
import details from './details.css';
import findings from './findings.css';
import overview from './overview.css';
import root from './root.css';
import table from './table.css';

let sheet: CSSStyleSheet | undefined;

/** A constructed sheet passes a strict content security policy, and survives a host that empties the page. */
export function adoptStyles(element: HTMLElement): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([root, table, details, overview, findings, comparison].join('\n'));
  }
  const top = element.getRootNode();
  const owner = top instanceof ShadowRoot ? top : document;
  if (!owner.adoptedStyleSheets.includes(sheet))
    owner.adoptedStyleSheets = [...owner.adoptedStyleSheets, sheet];
}
