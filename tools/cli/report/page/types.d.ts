// What the page is given. `tools/lint javascript` checks the scripts against it, and shapes.json checks the files.

declare const Chart: any;

type Basis = 'measured'|'counted'|'estimated'|'modelled';
type Child = Node|string|null|undefined|false|Child[];
type Figure = number|null|undefined;

interface Section {
  id: string;
  title: string;
  body: Child;
}

interface Column<Row> {
  title: string;
  cell: (row: Row) => Child;
  basis?: Basis;  // Makes it a column of figures.
}

interface Axis {
  label?: string;
  log?: boolean;
  min?: number;
  max?: number;
  format?: (value: number) => string;  // Not in files.
}

// x, y, a label, and a text for the tooltip.
type Point = [number | string, Figure, string?, string?];

interface Panel {
  title?: string;
  type: string;
  basis: Basis;
  x?: Axis;
  y?: Axis;
  series: {name?: string, points: Point[], colour?: string}[];
  bands?: {axis: string, from: number, to: number, label?: string}[];
  marks?: {axis: string, at: number, label?: string}[];
}

interface ChartFile {
  title: string;
  note?: string;
  columns?: number;
  panels: Panel[];
}

interface Stats {
  run_id?: string;
  wall_seconds?: number;
  notes?: string[];
  [section: string]: any;
}

interface Run {
  label: string;
  command?: string;
  settings?: {
    platform?: string,
    computation?: string,
    placement?: string,
    parameter?: string,
    nodes?: number,
    protocol?: string,
    purpose?: string  // Of a run that is there to be watched, and not to be compared.
  };
  status: string;
  detail?: string;
  wall_seconds?: Figure;
  speed_up?: Figure;
  speed_up_with_reconfiguration?: Figure;
  repaid_after_seconds?: Figure;
  stats?: Stats;
}

interface Bound {
  platform: string;
  speed_up?: Figure;
  speed_up_with_reconfiguration?: Figure;
  cycles_to_beat?: Figure;
  repaid_after_seconds?: Figure;
}

interface Method {
  name: string;
  descriptor?: string;
  time_share?: Figure;
  self_share?: Figure;
  time_is_estimated?: boolean;
  calls?: Figure;
  bytes_reached?: Figure;
  bytes_reread?: Figure;
  bytes_written?: Figure;
  bytes_new?: Figure;
  obstacles?: string[];
  reasons?: Record<string, string>;  // By obstacle.
  verdict?: string;
  candidate?: boolean;
  bounds?: Bound[];
  rewrite?: {place: string, advice?: string};
}

interface Design {
  method: string;
  refusal?: string;
  lanes?: Figure;
  device_share?: Figure;
  speed_up?: Figure;
  speed_up_with_reconfiguration?: Figure;
  repaid_after_seconds?: Figure;
  is_extrapolated?: boolean;
  verified_calls?: Figure;
  recommended?: boolean;
}

interface Sweep {
  parameter: string;
  platform?: string;
  series: {name: string, points: {value: number, modelled_seconds?: Figure}[]}[];
  break_even?: {series: string, value: number, wins?: string}[];
}

interface Culprit {
  name: string;
  class
  ?: string;
  site?: string;
  messages?: Figure;
  bytes?: Figure;
  false_sharing?: boolean;
}

interface Link {
  name: string;
  latency_us?: Figure;
  mib_per_second?: Figure;
  assumed?: boolean;
  source?: string;
  winner?: string;
  seconds?: Figure;
  estimates?: {nodes: number, protocol: string, seconds?: Figure}[];
}

interface Platform {
  name: string;
  host?: string;  // "measured" or "counted".
  parameters?: {key: string, value?: Figure, assumed?: boolean, source?: string}[];
}

interface Exploration {
  mode: string;
  program?: string[];
  complete?: boolean;
  planned_runs?: number;
  outputs_agree?: boolean;
  recommendation?: {summary?: string, command?: string, run?: number};
  notes?: string[];
  io_seconds?: Figure;
  library_seconds?: Figure;
  platforms?: Platform[];
  platform?: string;  // The one that the verdict on candidates is for.
  time_basis?: string;
  runs?: Run[];
  methods?: Method[];
  designs?: Design[];
  sweeps?: Sweep[];
  traffic?: {run?: number, classes?: Culprit[], sites?: Culprit[], locks?: Culprit[]};
  links?: Link[];
}

// What the first screen makes of an exploration.
interface Advice {
  lead?: Child;  // In place of the file's summary.
  answers?: [question: string, answer: Child][];
  figures?: [label: string, text: string, basis: Basis][];
}

// Times are in microseconds. The last four parts are of the cell's heaviest sample.
type Cell = [
  start: number, end: number, count: number, totalWeight: number, at: number, weight: number, companion: number,
  label: string
];

interface Series {
  role: 'timeline'|'pauses'|'heap'|'memory'|'modelled-slot'|'measured-slot'|'traffic';
  node: number;
  name: string;
  kernel: string;
  cells: Cell[];
  slice_us: number;  // Zero unless it was thinned.
}

interface Lane {
  name: string;
  group: string;
  parts: {cells: Cell[], colour: string}[];
}

interface Sequence {
  classes: string[];
  objects: [name: string, classIndex: number][];
  steps: [
    from: number, to: number, start: number|null, end: number|null, kind: string,
    parts: [object: number, role: string, version: number][]
  ][];
  has_messages: boolean;
  whole_until_us: number|null;  // From then on, steps are left out.
  events_left_out: number;
}

interface Step {
  from: number;
  to: number;
  start: number;
  end: number;
  hasBothEnds: boolean;
  kind: string;
  parts: {object: number, role: string, version: number}[];
}

// A step, with the places of its two ends among the moments of its diagram.
interface Span {
  step: Step;
  first: number;
  last: number;
}

interface Moment {
  span: Span;
  time: number;
  isStart: boolean;
}

// The moments from `from` up to but not including `to`, and every span that is under way among them.
interface SequencePage {
  from: number;
  to: number;
  moments: Moment[];
  spans: Span[];
}

interface Trace {
  run_id: string|null;
  events: number;
  end_us: number;
  series: Series[];
  has_frames: boolean;
  has_sent_bytes: boolean;  // Else the bytes of a copy are its object's size.
  links: [from: number, to: number, messages: number, bytes: number][];
  message_kinds: {name: string, messages: number, bytes: number}[];
  classes: {name: string, copies: number, bytes: number, waits: number, wait_us: number}[];
  sequence: Sequence|null;
}

interface Report {
  version: string;
  files: string[];
  warnings: string[];
  exploration?: Exploration;
  stats?: Stats;  // From their own file, or from the end of the trace.
  trace?: Trace;
  is_of_two_runs?: boolean;
  charts?: ChartFile[];
}
