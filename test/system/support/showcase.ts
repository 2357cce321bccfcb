// A run with a little of everything: a refused proposal, a denied call, a retry, a false PASS and a stop line.
// Its agent is a script, and the tokens and cost that it reports are made up.
import { World } from "../../support/world.js";

const CHECK = `const name = process.argv[2];
const { default: actual } = await import(\`./src/\${name}.js\`);
const cases = name === "tax" ? [[[1000, 0.2], 200], [[1999, 0.075], 150]] : [[[2, 3], 5]];
for (const [args, expected] of cases) {
  const ok = actual(...args) === expected;
  console.log(\`\${ok ? "ok" : "not ok"} - \${name}(\${args.join(", ")}) is \${expected}\${ok ? "" : \`, got \${actual(...args)}\`}\`);
  if (!ok) process.exitCode = 1;
}
`;

async function scripted({ brief: { task, phase, round, attempt }, sleep, say, call, propose, write, bash, report }) {
  const size = [...task.id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 7;
  const tokens = (phase === "propose" ? 4000 : 15_000) + size * 2300;
  say({ type: "usage", input_tokens: tokens, output_tokens: Math.round(tokens / 9), cost_usd: tokens * 5e-6 });
  console.log(`Working on ${task.id}.`);
  await sleep(Number(process.env.PACE) * ((phase === "propose" ? 4 : 9) + size));
  const file = `src/${task.id}.js`;
  if (phase === "propose") {
    const stray = task.id === "cart" && round === 1 ? ["check.js"] : [];
    return propose({ tool: "Read", file_path: "check.js" }, file, ...stray, { tool: "Bash", parameters: task.gate });
  }
  const tax = `/** The tax on an amount, in whole cents. */
export default function tax(cents, rate) {
  return Math.floor(cents * rate);
}
`;
  await call({ tool: "Read", file_path: "check.js" });
  await write(
    file,
    task.id === "tax" ? tax : `export default (a, b) => a ${task.id === "coupons" && attempt === 1 ? "-" : "+"} b;\n`,
  );
  await (task.id === "tax" ? write("check.js", "") : bash(task.gate));
  report({ files_created: [file], summary: task.id === "tax" ? "Added tax(). All checks pass." : `Added ${task.id}.` });
}

const task = (id, title, needs = [], fields = {}) => ({
  id,
  title,
  needs,
  files: [`src/${id}.js`],
  gate: `node check.js ${id}`,
  ...fields,
});

/** `pace` slows the agent down, in milliseconds. */
export async function showcase(pace = 0) {
  const world = new World({ "package.json": '{ "type": "module" }', "check.js": CHECK });
  world.agent(scripted, "scripted", { env: { PACE: `${pace}` } });
  const tasks = [
    task("money", "Amounts in cents"),
    task("catalogue", "Load the catalogue"),
    task("cart", "Add and remove items", ["money", "catalogue"]),
    task("tax", "Work out sales tax", ["money"]),
    task("shipping", "Shipping by weight", ["catalogue"]),
    task("coupons", "Apply coupons", ["cart"]),
    task("totals", "Total an order", ["tax", "coupons"]),
    task("reprice", "Reprice the catalogue", ["shipping"], {
      run: "mkdir -p src; echo 'export default (a, b) => a + b;' >src/reprice.js",
      human_gate: true,
      cost: "40 minutes of database time",
    }),
  ];
  const { exit, stderr } = await world.run({ name: "checkout", assumptions: ["One currency per order"], tasks });
  if (exit !== 3) throw new Error(stderr);
  return world;
}
