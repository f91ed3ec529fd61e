// The part of Perfetto's plugin API that we use, as it is from v52 on.
import type m from 'mithril';
import type { SqlValue } from '../engine/columns.js';

export interface QueryResult {
  numRows(): number;
  columns(): string[];
  iter(spec: object): { valid(): boolean; next(): void; get(column: string): SqlValue };
}

export interface Engine {
  query(sql: string): Promise<QueryResult>;
}

export interface Area {
  start: bigint;
  end: bigint;
  trackUris: readonly string[];
}

export interface HostSelection {
  kind: string;
  trackUri?: string;
  eventId?: number;
  ts?: bigint;
}

export interface Track {
  uri: string;
  renderer?: { rootTableName?: string; getDataset?(): { query(): string } | undefined };
}

export interface Trace {
  engine: Engine;
  getTraceFile(): Promise<Blob>;
  tabs: {
    registerTab(tab: {
      uri: string;
      isEphemeral: boolean;
      content: { getTitle(): string; render(): m.Children };
    }): unknown;
    showTab(uri: string): void;
  };
  commands: { registerCommand(command: { id: string; name: string; callback(): unknown }): unknown };
  selection: {
    selection: HostSelection;
    selectSqlEvent(
      table: string,
      id: number,
      options: { scrollToSelection: boolean; switchToCurrentSelectionTab: boolean },
    ): unknown;
    registerAreaSelectionTab(tab: {
      id: string;
      name: string;
      render(area: Area): { isLoading: boolean; content: m.Children } | undefined;
    }): unknown;
  };
  tracks: { getTrack(uri: string): Track | undefined };
  traceInfo: { start: bigint };
  scrollTo(target: { time: { start: bigint; end: bigint; viewPercentage: number } }): void;
  notes: { addSpanNote(note: { id: string; start: bigint; end: bigint; color: string }): unknown };
  raf: { scheduleFullRedraw(): void };
  onTraceReady: { addListener(listener: () => void): unknown };
  trash: { defer(cleanUp: () => void): void };
}

export interface App {
  trace?: Trace;
  isLoadingTrace?: boolean;
  plugins: {
    getAllPlugins(): { desc: { id: string }; active: boolean }[];
    registerPlugin(plugin: unknown): void;
    activatePlugins(...args: unknown[]): void;
  };
}
