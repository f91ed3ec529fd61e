// Runs under a cap on memory, and throws unless the package recovers each time that it hits the cap.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { IntelCatalogue, loadCatalogue, occupancy, openProfile, SectionRegistry } from 'warplens';
import { CUSTOM, CUSTOM_SECTION } from './compute-trace.mjs';
import { FILES } from './formats.mjs';
import { manyNames } from './pytorch.mjs';

loadCatalogue(readFileSync(new URL('../../examples/devices.yaml', import.meta.url)));
const registry = SectionRegistry.builtin();
registry.registerSection(CUSTOM_SECTION);
const open = () => openProfile(FILES['compute.pftrace'], { registry });

const exhaustions = [
  () => openProfile(manyNames(100)),
  (profile) => profile.attach(manyNames(100)),
  async () => loadCatalogue(Buffer.alloc(100 << 20)),
];
for (const exhaust of exhaustions) {
  const [earlier, catalogue] = [await open(), IntelCatalogue.builtin()];
  let resolve;
  const crash = new Promise((settle) => (resolve = settle));
  const halfRead = openProfile(
    (async function* () {
      yield FILES['pytorch.json'];
      await crash;
    })(),
  );
  await assert.rejects(exhaust(earlier), { code: 'crashed', message: /ran out of memory/ });
  resolve();

  const lost = { code: 'crashed', message: /Open or load it again/ };
  await assert.rejects(halfRead, lost);
  assert.throws(() => earlier.kernels(), lost);
  assert.throws(() => IntelCatalogue.merge(catalogue), lost);

  const next = await open();
  earlier.free();
  assert.equal(next.launch(0).metrics[CUSTOM], 5);
  assert.equal(occupancy({ device: 'Made-up X1', blockSize: 256, registersPerThread: 32 }).maxWarps, 48);
  console.log('recovered');
}
