// Asks LLVM's assembler what each AMD target can do, and writes the embedded catalogue and the
// inline-constant verdicts that the tests compare with. Needs Debian's llvm-22.
// Run `npm run format` afterwards.

import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const CATALOGUE = new URL('../src/device/capabilities/data/amd.json', import.meta.url);
const VERDICTS = new URL('../tests/fixtures/inline-constants.tsv', import.meta.url);

const DEVICES = new URL('../src/device/data/architectures.json', import.meta.url);

// Every built-in AMD target, oldest first. A row with `like` borrows its capabilities, and `gfx8` is a whole generation.
const TARGETS = JSON.parse(readFileSync(DEVICES, 'utf8'))
  .architectures.flatMap((row) => (row.like ? [] : row.names))
  .filter((name) => /^gfx\w{3}/.test(name))
  .sort((a, b) => a.length - b.length || a.localeCompare(b));

const SCALED_WMMA = 'v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[0:7], v40, v41';
const BF16_OPERANDS = [
  'v_cvt_f32_bf16 v0, $',
  'v_dot2_bf16_bf16 v0.l, v1, v2, $',
  'v_dot2_bf16_bf16 v0, v1, v2, $',
];

// A target has a capability if it takes one of the lines, or has a matrix instruction that fits a pattern.
// The names are rocRoller's where it has one with the same meaning.
const FLAGS = {
  HasMFMA: [/^v_mfma/],
  HasMFMA_f64: [/^v_mfma_f64/],
  HasMFMA_fp8: [/^v_mfma.*fp8/],
  HasMFMA_f8f6f4: [/^v_mfma.*f8f6f4/],
  HasMFMA_scale_f8f6f4: [/^v_mfma_scale/],
  HasWMMA: [/^v_wmma/],
  HasMatrixF16: [/^v_(mfma|wmma)_f32.*[^b]f16$/],
  HasMatrixBF16: [/^v_(mfma|wmma).*bf16/],
  HasMatrixTF32: [/xf32$/],
  HasMatrixF64: [/^v_(mfma|wmma)_f64/],
  HasMatrixInt8: [/iu?8$/],
  HasMatrixFP8: [/fp8/],
  HasMatrixFP4: [/f4$/],
  HasSparseMatrix: [/^v_(smfmac|swmmac)/],
  HasBlockScaling16: [/_scale16_f32/],
  HasBlockScaling32: [/_scale_f32/],
  HasE8M0Scale: [/_scale_f32/],
  HasE4M3Scale: [`${SCALED_WMMA} matrix_a_scale_fmt:MATRIX_SCALE_FMT_E4M3`],
  HasE5M3Scale: [`${SCALED_WMMA} matrix_a_scale_fmt:MATRIX_SCALE_FMT_E5M3`],
  HasAccCD: ['v_accvgpr_read_b32'],
  HasPackedF16: ['v_pk_fma_f16'],
  HasPackedF32: ['v_pk_fma_f32'],
  HasDotInt8: ['v_dot4_i32_i8', 'v_dot4_i32_iu8'],
  HasDualIssue: ['v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2'],
  HasAtomicAddF32: ['global_atomic_add_f32'],
  HasAtomicAddF64: ['global_atomic_add_f64'],
  HasDirectToLds: ['buffer_load_dword off, s[0:3], 0 lds'],
  HasWiderDirectToLds: ['global_load_lds_dwordx4'],
  HasAsyncCopy: ['global_load_async_to_lds_b32'],
  HasTDM: ['tensor_load_to_lds'],
  HasWorkgroupClusters: ['cluster_load_b32'],
  HasDSReadTransposeB16: ['ds_read_b64_tr_b16', 'ds_load_tr16_b128'],
  HasPRNG: ['v_prng_b32'],
  HasSplitWaitCounters: ['s_wait_loadcnt'],
  HasBF16InlineConstants: BF16_OPERANDS.map((line) => line.replace('$', '1.0')),
};

// Each type is probed with the first line that the target takes; `$` is the operand.
const OPERANDS = {
  i32: ['v_mov_b32 v0, $'],
  u32: ['v_mov_b32 v0, $'],
  i64: ['s_mov_b64 s[0:1], $'],
  u64: ['s_mov_b64 s[0:1], $'],
  f16: ['v_add_f16 v0, $, v1', 'v_add_f16 v0.l, $, v1.l'],
  bf16: BF16_OPERANDS,
  f32: ['v_add_f32 v0, $, v1'],
  f64: ['v_ceil_f64 v[0:1], $'],
};
const FLOATS =
  `0.0 -0.0 0.5 -0.5 1.0 -1.0 2.0 -2.0 4.0 -4.0 0.25 1.5 3.0 8.0 64.0 1.0001 1.001 1.01 0.99999999
  0.158203125 0.1592 0.15915494 -0.15915494 0.15915494309189532 0.15915494309189535 5.9604644775390625e-8
  1.401298464324817e-45 1.0e-60 1.0e60`.split(/\s+/);
const VALUES = {
  i32: ['-2147483648', '-1082130432', '-17', '-16', '-1', '0', '1', '64', '65', '2147483647'],
  u32: ['0', '64', '65', '1042479491', '1065353216', '4294967279', '4294967280', '4294967295'],
  i64: ['-17', '-16', '0', '64', '65', '1065353216', '4294967295', '4607182418800017408'],
  u64: ['0', '64', '65', '18446744073709551599', '18446744073709551615'],
  f16: FLOATS,
  bf16: FLOATS,
  f32: FLOATS,
  f64: FLOATS,
};

function runAssembler(target, source, options = []) {
  const args = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${target}`, '-show-encoding', ...options];
  const result = spawnSync('llvm-mc-22', args, { input: `${source}\n`, encoding: 'utf8' });
  if (result.error || result.signal) throw new Error(`llvm-mc-22 failed: ${result.error ?? result.stderr}`);
  if (result.stderr.includes('not a recognized processor')) throw new Error(`llvm-mc-22 lacks ${target}`);
  return result;
}

/** Maps each line to the assembler's `error`, or to the size of its encoding in `bytes`. */
function assemble(target, lines) {
  const { stdout, stderr } = runAssembler(target, lines.join('\n'));
  const errors = new Map(
    [...stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm)].map((m) => [m[1] - 1, m[2]]),
  );
  const sizes = [...stdout.matchAll(/encoding: \[(.*)\]/g)].map((m) => m[1].split(',').length);
  if (errors.size + sizes.length !== lines.length) throw new Error(`${target}: not one answer for each line`);
  return new Map(
    lines.map((line, i) => [line, errors.has(i) ? { error: errors.get(i) } : { bytes: sizes.shift() }]),
  );
}

/** The lines that assemble. A bare mnemonic counts when only its operands are missing. */
function accepted(target, lines) {
  const results = assemble(target, lines);
  return lines.filter((line) => {
    const { error } = results.get(line);
    if (error?.startsWith('invalid instruction')) throw new Error(`no target has ${line}`);
    return !error || (!line.includes(' ') && error.startsWith('too few operands'));
  });
}

/** The assembler cannot list its mnemonics, so the candidates are the strings in its library. */
function matrixMnemonics() {
  const library = execFileSync('llvm-config-22', ['--libfiles'], { encoding: 'utf8' }).trim();
  const names = readFileSync(library, 'latin1').match(/v_(mfma|smfmac|wmma|swmmac)_\w*\dx\d+x\d\w+/g);
  return [...new Set(names)].sort();
}

function kernel(directives) {
  const required = '.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8';
  return `.amdhsa_kernel probe\n${required}\n${directives}\n.end_amdhsa_kernel`;
}

function probeCapabilities(target, instructions) {
  const lines = accepted(
    target,
    Object.values(FLAGS)
      .flat()
      .filter((probe) => typeof probe === 'string'),
  );
  const holds = (probe) =>
    probe instanceof RegExp ? instructions.some((name) => probe.test(name)) : lines.includes(probe);
  const takes = (source, options) => runAssembler(target, source, options).status === 0;
  const supports = (flag) => runAssembler(target, 's_nop 0', [`-mattr=+${flag}`]).stdout.includes(`${flag}+`);
  // The kernel descriptor shows the wave sizes: only targets with work-group processors have both.
  const hasWave32 = runAssembler(target, kernel('')).stdout.includes('.amdhsa_wavefront_size32 1');
  const flags = {
    HasWave32: hasWave32,
    HasWave64: !hasWave32 || takes(kernel('.amdhsa_workgroup_processor_mode 1')),
    ...Object.fromEntries(Object.entries(FLAGS).map(([name, probes]) => [name, probes.some(holds)])),
    ArchAccUnifiedRegs: takes(kernel('.amdhsa_accum_offset 4')),
    SupportsSramecc: supports('sramecc'),
    SupportsXnack: supports('xnack'),
  };
  const present = Object.keys(flags).filter((name) => flags[name]);
  return {
    DefaultWavefrontSize: hasWave32 ? 32 : 64,
    ...Object.fromEntries(present.map((name) => [name, 0])),
  };
}

/** The constants, as `type<tab>value`, whose encoding is no longer than that of 0. */
function probeInlineConstants(target) {
  const fill = (line, value) => line.replace('$', value);
  return Object.entries(OPERANDS).flatMap(([type, lines]) => {
    const results = assemble(
      target,
      lines.flatMap((line) => ['0', ...VALUES[type]].map((value) => fill(line, value))),
    );
    const size = (line, value) => results.get(fill(line, value)).bytes;
    const line = lines.find((candidate) => size(candidate, '0'));
    if (!line && type !== 'bf16') throw new Error(`${target} takes no ${type} probe`);
    return VALUES[type]
      .filter((value) => line && size(line, value) === size(line, '0'))
      .map((value) => `${type}\t${value}`);
  });
}

function verdictTable() {
  const modern = TARGETS.filter((target) => !/^gfx[67]/.test(target));
  const inline = new Map(modern.map((target) => [target, probeInlineConstants(target)]));
  const constants = Object.entries(VALUES).flatMap(([type, values]) =>
    values.map((value) => `${type}\t${value}`),
  );
  const rows = constants.map((constant) => {
    const targets = modern.filter((target) => inline.get(target).includes(constant));
    return `${constant}\t${targets.length === modern.length ? 'all' : targets.join(' ') || 'none'}\n`;
  });
  const version = execFileSync('llvm-mc-22', ['--version'], { encoding: 'utf8' }).match(/version (\S+)/)[1];
  return `# Type, value and the targets on which llvm-mc ${version} encodes it inline. Written by scripts/probe-amd-targets.mjs.\n${rows.join('')}`;
}

const mnemonics = matrixMnemonics();
const catalogue = {};
for (const target of TARGETS) {
  const instructions = accepted(target, mnemonics);
  catalogue[target] = { capabilities: probeCapabilities(target, instructions), instructions };
  console.log(
    `${target}: ${instructions.length} matrix instructions; ${Object.keys(catalogue[target].capabilities).join(' ')}`,
  );
}
writeFileSync(CATALOGUE, JSON.stringify(catalogue));
writeFileSync(VERDICTS, verdictTable());
