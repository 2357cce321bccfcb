import { getStatus } from "../../operations/status.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleStatus(options: CommonOptions): Promise<void> {
  const { view, text } = await getStatus(options);
  printResult(options, view, () => text);
}
