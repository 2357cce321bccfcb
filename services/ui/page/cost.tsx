import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../src/base/text/duration.js";
import { countTokens, formatCompact } from "../../../src/projections/amounts.js";
import type { Overview } from "../../../src/projections/dashboard/overview.js";
import type { SpentRow } from "../../../src/projections/dashboard/spending.js";
import { formatCost } from "../../../src/state/usage.js";
import { Card, Switch } from "./parts.js";

const GROUPS = [
  ["task", "Task"],
  ["model", "Model"],
  ["phase", "Phase"],
] as const;

export function Cost({ overview: { spent, usage } }: { overview: Overview }): VNode {
  const [group, setGroup] = useState<keyof typeof spent>("task");
  const weigh = (row: Omit<SpentRow, "name">): number =>
    usage.known_cost_usd > 0 ? row.known_cost_usd : countTokens(usage) > 0 ? countTokens(row) : row.ms;
  const most = Math.max(Number.MIN_VALUE, ...spent[group].map(weigh));
  return (
    <Card title="Cost" tools={<Switch label="Cost by" options={GROUPS} value={group} choose={setGroup} />}>
      {spent[group].length === 0 && <p class="empty">Nothing was used yet.</p>}
      <table class="cost">
        <tbody>
          {spent[group].map((row) => (
            <tr>
              <th scope="row" title={row.name}>
                {row.name}
              </th>
              <td class="share">
                <i style={{ width: `${(100 * weigh(row)) / most}%` }} />
              </td>
              <td class="muted">{formatDuration(row.ms)}</td>
              <td class="muted">{formatCompact(countTokens(row))} tokens</td>
              <td>{formatCost(row)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
