// The names that a JavaScript example may use without declaring them, besides all that the package exports.
import assert from 'node:assert/strict';
import * as warplens from 'warplens';
import { FILES } from '../support/formats.mjs';

const pytorchTrace = FILES['pytorch.json'];

Object.assign(globalThis, warplens, {
  assert,
  pytorchTrace,
  occupancyFile: FILES['rcp.occupancy'],
  ncuReport: FILES['report.ncu-rep'],
  profile: await warplens.openProfile(pytorchTrace),
});
