import { resumePlan } from "../../operations/resume.js";
import type { CommonOptions } from "../define.js";
import { followRun } from "../follow.js";

export default function handleResume(options: CommonOptions): Promise<number> {
  return followRun(options, (callbacks) => resumePlan({ ...options, ...callbacks }));
}
