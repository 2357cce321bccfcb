// The plan formats that countersign imports. YAML or JSON that no reader claims is a native plan.
import { gsdPhaseReader } from "./gsd-phase.js";
import { gsdReader } from "./gsd.js";
import { kiroReader } from "./kiro.js";
import { markdownReader } from "./markdown.js";
import { openSpecReader } from "./openspec.js";
import { planTreeReader } from "./plan-tree.js";
import { ralphReader } from "./ralph.js";
import type { PlanContent, PlanReader } from "./reader.js";
import { specKitReader } from "./spec-kit.js";
import { stepsReader } from "./steps.js";
import { superpowersReader } from "./superpowers.js";
import { taskMasterReader } from "./task-master.js";

export const READERS: readonly PlanReader[] = [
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

/** The reader with the highest rank above 0. Of two with the same rank, the earlier in the list wins. */
export function chooseReader(content: PlanContent): PlanReader | undefined {
  const ranks = READERS.map((reader) => reader.rank(content));
  const highest = Math.max(...ranks);
  return highest > 0 ? READERS[ranks.indexOf(highest)] : undefined;
}
