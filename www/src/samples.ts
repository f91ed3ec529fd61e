import type { Place } from 'warplens/viewer';

export interface Sample {
  title: string;
  description: string;
  files: string[];
  /** For a format that does not name its GPU. */
  device?: string;
  baseline?: string[];
  place?: Place;
}

export const SAMPLES: Sample[] = [
  {
    title: 'A slow training run',
    description: 'Two ranks, with Python stacks, shapes and memory. Made\u00a0up.',
    files: ['made-up-training-rank0.pt.trace.json.gz', 'made-up-training-rank1.pt.trace.json.gz'],
  },
  {
    title: 'A kernel, line by line',
    description: 'An Nsight Compute report with source. Made\u00a0up.',
    files: ['made-up-transpose.ncu-rep'],
    place: { tab: 'kernels', showsSource: true },
  },
  {
    title: 'NVIDIA H100',
    description: 'A PyTorch trace. Made\u00a0up.',
    files: ['made-up-h100.pt.trace.json.gz'],
  },
  {
    title: 'AMD MI300X',
    description: 'A PyTorch trace on ROCm. Made\u00a0up.',
    files: ['made-up-mi300x.pt.trace.json.gz'],
  },
  {
    title: 'Intel Max 1100',
    description: 'A unitrace summary. Made\u00a0up.',
    files: ['made-up-max1100.unitrace.txt'],
    device: 'Intel(R) Data Center GPU Max 1100',
  },
  {
    title: 'Before and after',
    description: 'Two runs on an H100. Made\u00a0up.',
    files: ['made-up-h100-slower.pt.trace.json.gz'],
    baseline: ['made-up-h100.pt.trace.json.gz'],
  },
];
