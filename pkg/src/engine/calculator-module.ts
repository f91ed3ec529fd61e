import init, * as glue from '../../generated/calculator.js';
import { loadedModule, useModule } from './local.js';

/** Loads the small module, unless the full one is there already: that does all that the small one does. */
export async function initializeCalculator(source: () => URL | Promise<BufferSource>): Promise<void> {
  if (loadedModule() !== 'none') return;
  await init({ module_or_path: await source() });
  useModule(glue, { isFull: false });
}

/** The same for Node, whose `require` cannot load a module that awaits. */
export function initializeCalculatorNow(source: () => BufferSource): void {
  if (loadedModule() !== 'none') return;
  glue.initSync({ module: source() });
  useModule(glue, { isFull: false });
}
