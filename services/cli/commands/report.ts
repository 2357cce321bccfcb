import { formatReport } from "../../../src/projections/report/terminal.js";
import { getReport } from "../../operations/report.js";
import type { CommonOptions } from "../define.js";
import { printResult } from "../output.js";

export default async function handleReport(options: CommonOptions & { markdown?: boolean }): Promise<void> {
  const { view, facts, note } = await getReport(options);
  printResult(options, view, () => (options.markdown ? view.markdown : formatReport(facts, note)));
}
