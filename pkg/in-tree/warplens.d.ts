export default class Plugin {
  static readonly description: string;
  static onActivate(): void;
  onTraceLoad(trace: unknown): Promise<void>;
  getSectionRegistry(): {
    registerSection(section: object): void;
    registerWellKnownMetric(
      role: string,
      ids: string | readonly string[],
    ): void;
  };
  getContext(): {
    terminologyRegistry: {register(id: string, terminology: object): void};
  };
  registerAnalysisProvider(provider: object): void;
}
