// The parts of the API's replies that the dashboard reads. openapi/coldvac.yaml has them whole.

export interface Problem {
  detail: string;
}

export interface Access {
  tokens: boolean;
  permission: "read" | "operate";
}

export interface Image {
  name: string;
  kind: string;
  path?: string | null;
  createdAt: string;
  slice: boolean;
  state: string;
  usable: boolean;
  version?: number | null;
  checksums?: boolean | null;
  xidAge?: number | null;
  multiXactAge?: number | null;
  horizon?: { heldBackBy: string[] } | null;
  databases: { name: string }[];
  blockers: Problem[];
  missingArchives: string[];
  warnings: string[];
  measurement?: { jobId: string; measuredAt: string; outdated: boolean } | null;
}

export interface ImageList {
  images: Image[];
}

export interface Relation {
  database: string;
  name: string;
  oid: number;
  owner?: string | null;
  bytes: number;
  totalBytes: number;
  xidAge: number;
}

export interface RelationList {
  relations: Relation[];
  warnings: string[];
}

export interface Job {
  id: string;
  type: string;
  state: string;
  image: string;
  database: string | null;
  tables: string[];
  schemas: string[];
  excludeSchemas: string[];
  options: Record<string, unknown>;
  priority: number;
  recover: boolean;
  startedBy: string;
  createdAt: string;
  startedAt: string | null;
  finishedAt: string | null;
  attempts: number;
  waitingFor: string | null;
  cancelRequested: boolean;
  progress: Progress;
  error: Problem | null;
  warnings: string[];
  /** Its shape follows from `type`. */
  result: any;
}

export interface JobList {
  jobs: Job[];
  total: number;
}

export interface Progress {
  percent: number;
  phase?: string | null;
  etaSeconds: number | null;
  tablesTotal: number;
  tablesDone: number;
  tables: ProgressRow[];
}

export interface ProgressRow {
  datname: string;
  relname: string;
  phase: string;
  mode: string;
  heap_blks_total: number;
  heap_blks_scanned: number;
  heap_blks_vacuumed: number;
  index_vacuum_count: number;
  max_dead_tuple_bytes: number;
  dead_tuple_bytes: number;
  num_dead_item_ids: number;
  delay_time: number;
  indexes: { name: string; blocks_total: number; blocks_done: number }[];
  workers: { worker: number; relation: string; blocks_done: number }[];
}

export interface Io {
  reads: number;
  bytesRead: number;
  bytesWritten: number;
  journalBytes: number;
  walBytes: number;
  readWaitMillis: number;
  writeWaitMillis: number;
}

export interface VacuumResult {
  relations: RelationResult[];
  dryRun: boolean;
  io: Io;
  elapsedMillis?: number;
  analyze?: { tables: number } | null;
  todo?: Todo[];
}

export interface Todo {
  database: string;
  relation: string;
  reason: string;
  sql: string;
}

export interface RelationResult {
  database: string;
  name: string;
  oid: number;
  mode: string;
  pagesBefore: number;
  pagesAfter: number;
  tuplesRemoved: number;
  tuplesRemaining: number;
  tuplesNotRemovable: number;
  tuplesFrozen: number;
  bytesFreed: number;
  unfinished: boolean;
  shrinkSkipReason?: string | null;
  indexSkipReason?: string | null;
  workersPlanned: number;
  workersLaunched: number;
  indexes: IndexResult[];
  phaseMillis: Record<string, number>;
  heapMap: { blocksPerCell: number; deadBefore: number[]; freeBefore: number[]; freeAfter: number[] };
}

export interface IndexResult {
  name: string;
  method: string;
  /** -1 if the job ended in the middle of a pass. */
  tuplesRemoved: number;
  pagesNewlyDeleted: number;
}

export interface VerifyResult {
  findings: Finding[];
  findingCount: number;
  unlisted?: { database?: string | null; relation?: string | null; count: number }[];
  tables: number;
  indexes: number;
  pages: number;
  elapsedMillis: number;
}

export interface Finding {
  type: string;
  database?: string | null;
  relation?: string | null;
  message: string;
}

export interface InspectResult {
  horizon: { xidAge: number; heldBackBy: string[] };
  relations: TableFigures[];
  /** Results that version 0.1.0 stored have none. */
  bloat?: Bloat[];
  elapsedMillis: number;
}

export interface Bloat {
  database: string;
  name: string;
  bytes: number;
  reclaimableBytes: number;
  advice: string;
  sql: string[];
  vacuumFlags?: string[] | null;
  deadTuples: number;
  deadItems: number;
  freeBytes: number;
}

export interface TableFigures {
  database: string;
  name: string;
  tableLen: number;
  tupleCount: number;
  deadTupleCount: number;
  deadTupleLen: number;
  deadItems: number;
  freeSpace: number;
  xidAge: number;
}

export interface Experiment {
  id: string;
  state: string;
  image: string;
  database?: string | null;
  table: string;
  options: Record<string, unknown>;
  repeats: number;
  grid: Record<string, unknown[]>;
  createdAt: string;
  percent: number;
  error?: Problem | null;
  cells: Cell[];
}

export interface Cell {
  options: Record<string, unknown>;
  runs: Run[];
}

export interface Run {
  totalMillis: number;
  phaseMillis: Record<string, number>;
  indexRounds: number;
  workersLaunched: number;
  lockWaitMillis: number;
  io: Io;
}
