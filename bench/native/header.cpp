// Times NVIDIA's cuda_occupancy.h on the launches that bench/occupancy.mjs writes to standard input.
// Prints the nanoseconds for one launch in the fastest run, and the sum of all active blocks.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <cuda_occupancy.h>

constexpr int RUNS = 201;

struct Launch {
  const cudaOccDeviceProp *device;
  int blockSize, registers, staticBytes, dynamicBytes, carveoutPct, barriers;
};

int activeBlocks(const Launch &launch) {
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = launch.registers;
  kernel.sharedSizeBytes = launch.staticBytes;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = launch.dynamicBytes;
  kernel.numBlockBarriers = launch.barriers;
  cudaOccDeviceState state;
  state.carveoutConfig = launch.carveoutPct;
  cudaOccResult result{};
  cudaOccMaxActiveBlocksPerMultiprocessor(&result, launch.device, &kernel, &state, launch.blockSize, launch.dynamicBytes);
  return result.activeBlocksPerMultiprocessor;
}

int main() {
  std::map<std::string, cudaOccDeviceProp> devices;
  std::vector<Launch> launches;
  Launch launch;
  for (std::string arch; std::cin >> arch;) {
    cudaOccDeviceProp &device = devices[arch];
    std::cin >> launch.blockSize >> launch.registers >> launch.staticBytes >> launch.dynamicBytes >>
        launch.carveoutPct >> launch.barriers >> device.maxThreadsPerMultiprocessor >> device.regsPerBlock >>
        device.sharedMemPerMultiprocessor >> device.sharedMemPerBlockOptin >> device.reservedSharedMemPerBlock;
    const int version = std::stoi(arch.substr(3));
    device.computeMajor = version / 10;
    device.computeMinor = version % 10;
    device.maxThreadsPerBlock = 1024;
    device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.sharedMemPerBlock = 48 << 10;
    device.numSms = 1;
    launch.device = &device;
    launches.push_back(launch);
  }
  std::vector<double> times;
  long blocks = 0;
  for (int run = 0; run < RUNS; run++) {
    const auto start = std::chrono::steady_clock::now();
    blocks = 0;
    for (const Launch &each : launches) blocks += activeBlocks(each);
    // Makes the compiler compute every run.
    volatile long kept = blocks;
    times.push_back(std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  std::cout << times.front() / launches.size() << ' ' << blocks << '\n';
}
