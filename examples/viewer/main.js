import { mountViewer } from 'warplens/viewer';

const viewer = mountViewer(document.querySelector('#kernels'), {
  theme: 'auto',
  onPickLaunch: ({ index, name }) =>
    (document.querySelector('output').value = `Picked launch ${index}: ${name}`),
});

// Made-up launches. Leave out whatever your viewer does not know.
const shape = { grid: [4096, 1, 1], block: [256, 1, 1], sharedMemoryBytes: 0 };
await viewer.openRows({
  device: 'H100 PCIe',
  launches: [
    { name: 'gemm', startNs: 0, durationNs: 90_000, registersPerThread: 128, ...shape },
    { name: 'scale', startNs: 95_000, durationNs: 10_000, registersPerThread: 16, ...shape },
  ],
});

// When the user selects a kernel in your own timeline:
viewer.select(0);
