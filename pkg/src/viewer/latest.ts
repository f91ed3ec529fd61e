/** Runs one job at a time. Of those that arrive meanwhile only the last is run, so the Worker never falls behind. */
export function latestOnly(): (job: () => Promise<void>) => void {
  let next: (() => Promise<void>) | undefined;
  let isRunning = false;
  const drain = async (): Promise<void> => {
    isRunning = true;
    for (let job = next; job; job = next) {
      next = undefined;
      await job();
    }
    isRunning = false;
  };
  return (job) => {
    next = job;
    if (!isRunning) void drain();
  };
}
