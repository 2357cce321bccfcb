// The plan formats that countersign imports. YAML or JSON that no reader claims is a native plan.
import { beadsReader } from "./beads.js";
import { cursorReader } from "./cursor.js";
import { generalReader } from "./general.js";
import { gsdPhaseReader } from "./gsd-phase.js";
import { gsdReader } from "./gsd.js";
import { kiroReader, openSpecReader } from "./kiro.js";
import { markdownReader } from "./markdown.js";
import { planTreeReader } from "./plan-tree.js";
import { ralphReader } from "./ralph.js";
import type { PlanContent, PlanReader } from "./reader.js";
import { specKitReader } from "./spec-kit.js";
import { stepsReader } from "./steps.js";
import { superpowersReader } from "./superpowers.js";
import { taskMasterReader } from "./task-master.js";

export const READERS: readonly PlanReader[] = [
  generalReader,
  cursorReader,
  beadsReader,
  markdownReader,
  superpowersReader,
  specKitReader,
  kiroReader,
  openSpecReader,
  ralphReader,
  taskMasterReader,
  gsdReader,
  gsdPhaseReader,
  stepsReader,
  planTreeReader,
];

/** These take over some files that release 0.1.0 read in another format. */
const ADDED_READERS = [generalReader, cursorReader];

/**
 * The reader with the highest rank above 0. Of two with the same rank, the earlier in the list wins. `stored` is the
 * format in which a run read this plan, and keeps it from being taken over.
 */
export function chooseReader(content: PlanContent, stored?: string): PlanReader | undefined {
  const isKept = READERS.some((one) => one.format === stored && !ADDED_READERS.includes(one) && one.rank(content) > 0);
  const ranks = READERS.map((reader) => (isKept && ADDED_READERS.includes(reader) ? 0 : reader.rank(content)));
  const highest = Math.max(...ranks);
  return highest > 0 ? READERS[ranks.indexOf(highest)] : undefined;
}
