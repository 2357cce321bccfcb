// Computes the position of each task in the graph.
import { Graph, layout } from "@dagrejs/dagre";

export interface Needy {
  key: string;
  needs: string[];
}

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  /**
   * True for a plan with too many arrows to draw. Its tasks are small cells grouped by depth, and it has no `edges`.
   */
  dense: boolean;
  width: number;
  height: number;
  box: { width: number; height: number };
  /** The top left corner of each task's box. */
  places: Map<string, Point>;
  edges: { from: string; to: string; via: Point[] }[];
}

const BOX = { width: 164, height: 48 };
const CELL = { width: 92, height: 24, gap: 4 };
const MARGIN = 14;
/** dagre's time grows quickly with its nodes, and it adds one for each rank that an edge crosses. */
const DAGRE_TASKS = 150;
const DAGRE_RANKS_CROSSED = 800;

/** The length of the longest chain of needs below each task. */
function computeDepths(tasks: readonly Needy[]): Map<string, number> {
  const dependents = new Map<string, string[]>(tasks.map(({ key }) => [key, []]));
  const unmet = new Map(tasks.map(({ key, needs }) => [key, needs.length]));
  for (const { key, needs } of tasks) for (const need of needs) dependents.get(need)?.push(key);
  const depths = new Map<string, number>(
    tasks.flatMap(({ key, needs }) => (needs.length === 0 ? [[key, 0] as const] : [])),
  );
  for (const [key, depth] of depths) {
    for (const next of dependents.get(key) ?? []) {
      unmet.set(next, (unmet.get(next) ?? 1) - 1);
      if (unmet.get(next) === 0) depths.set(next, depth + 1);
    }
  }
  return depths;
}

/** The needs that no other need implies. */
function listDirectNeeds(tasks: readonly Needy[], depths: Map<string, number>): [from: string, to: string][] {
  const needsOf = new Map(tasks.map(({ key, needs }) => [key, needs]));
  const below = new Map<string, Set<string>>();
  return [...depths.keys()].flatMap((key) => {
    const needs = needsOf.get(key) ?? [];
    const implied = new Set(needs.flatMap((need) => [...(below.get(need) ?? [])]));
    below.set(key, new Set([...implied, ...needs]));
    return needs.filter((need) => !implied.has(need)).map((need): [string, string] => [need, key]);
  });
}

function layOutByRank(tasks: readonly Needy[], pairs: [string, string][]): Layout {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: 12,
    ranksep: 40,
    edgesep: 8,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // Nodes are numbered, because dagre keeps them in plain objects, where a task called "constructor" would clash with a
  // built-in property.
  const names = new Map(tasks.map(({ key }, index) => [key, `n${index}`]));
  const getNodeName = (key: string): string => names.get(key) ?? "";
  for (const { key } of tasks) graph.setNode(getNodeName(key), { ...BOX });
  for (const [from, to] of pairs) graph.setEdge(getNodeName(from), getNodeName(to), {});
  layout(graph);
  const findCorner = ({ x, y }: Point): Point => ({ x: x - BOX.width / 2, y: y - BOX.height / 2 });
  const { width, height } = graph.graph() as typeof BOX;
  return {
    dense: false,
    width,
    height,
    box: BOX,
    places: new Map(tasks.map(({ key }) => [key, findCorner(graph.node(getNodeName(key)) as Point)])),
    edges: pairs.map(([from, to]) => {
      const { points } = graph.edge(getNodeName(from), getNodeName(to)) as { points: Point[] };
      // Every other point lies in a rank that the edge passes through.
      return { from, to, via: points.slice(1, -1).filter((_, index) => index % 2 === 1) };
    }),
  };
}

/**
 * Lays the boxes out in rows, in the order in which their tasks can start. A large group of equal depth begins a new
 * row.
 */
function layOutInWaves(tasks: readonly Needy[], depths: Map<string, number>, room: number): Layout {
  const dense = tasks.length > DAGRE_TASKS;
  const { width: least, height } = dense ? CELL : BOX;
  const gap = dense ? CELL.gap : 10;
  const columns = Math.max(1, Math.floor((room - 2 * MARGIN + gap) / (least + gap)));
  const width = (room - 2 * MARGIN + gap) / columns - gap;
  const waves: string[][] = [];
  for (const { key } of tasks) (waves[depths.get(key) ?? 0] ??= []).push(key);
  const places = new Map<string, Point>();
  let [column, y] = [0, MARGIN];
  for (const wave of waves) {
    if (column > 0 && wave.length >= columns / 2) [column, y] = [0, y + height + 4 * gap];
    for (const key of wave) {
      if (column === columns) [column, y] = [0, y + height + gap];
      places.set(key, { x: MARGIN + column++ * (width + gap), y });
    }
  }
  return { dense, width: room, height: y + height + MARGIN, box: { width, height }, places, edges: [] };
}

export function layOutTasks(tasks: readonly Needy[], room: number): Layout {
  const depths = computeDepths(tasks);
  const pairs = tasks.length <= DAGRE_TASKS ? listDirectNeeds(tasks, depths) : [];
  const crossed = pairs.reduce((sum, [from, to]) => sum + (depths.get(to) ?? 0) - (depths.get(from) ?? 0), 0);
  return pairs.length > 0 && crossed <= DAGRE_RANKS_CROSSED
    ? layOutByRank(tasks, pairs)
    : layOutInWaves(tasks, depths, room);
}

/**
 * Draws an edge from the right side of one box to the left side of another. It runs horizontally through each rank on
 * the way.
 */
export function drawEdge({ places, box }: Layout, { from, to, via }: Layout["edges"][number]): string {
  const [start, end] = [places.get(from), places.get(to)];
  if (!start || !end) return "";
  let at = { x: start.x + box.width, y: start.y + box.height / 2 };
  let path = `M${at.x} ${at.y}`;
  const bendTo = (x: number, y: number): void => {
    const middle = (at.x + x) / 2;
    path += `C${middle} ${at.y} ${middle} ${y} ${x} ${y}`;
  };
  for (const { x, y } of via) {
    bendTo(x - box.width / 2, y);
    at = { x: x + box.width / 2, y };
    path += `H${at.x}`;
  }
  bendTo(end.x - 1, end.y + box.height / 2);
  return `${path}m-5 -3.5l5 3.5l-5 3.5`;
}

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The task that an arrow key leads to. */
export function findNeighbour({ places }: Layout, key: string, arrow: string): string | undefined {
  const [from, direction] = [places.get(key), DIRECTIONS[arrow]];
  if (!from || !direction) return undefined;
  let [best, least]: [string | undefined, number] = [undefined, Infinity];
  for (const [other, { x, y }] of places) {
    const along = (x - from.x) * direction.x + (y - from.y) * direction.y;
    const aside = Math.abs((x - from.x) * direction.y + (y - from.y) * direction.x);
    const distance = along + aside * (direction.y === 0 ? 1 : 4);
    if (along > 1 && distance < least) [best, least] = [other, distance];
  }
  return best;
}
