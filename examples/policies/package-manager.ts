// A project has one package manager. Another one resolves other versions, and leaves a second lockfile behind.
import { commandsIn, definePolicy } from "countersign";

const OURS = "pnpm";
const LOCKFILES = { npm: "package-lock.json", yarn: "yarn.lock", bun: "bun.lock", pnpm: "pnpm-lock.yaml" };
const others = Object.entries(LOCKFILES).filter(([manager]) => manager !== OURS);

function installs(program: string, args: string[]): boolean {
  const bareYarn = program === "yarn" && args.length === 0;
  return (
    bareYarn || /^(install|i|ci|add|remove|uninstall|update)$/.test(args.find((arg) => !arg.startsWith("-")) ?? "")
  );
}

export default definePolicy({
  name: "package-manager",
  action({ action }) {
    if (action.tool !== "Bash") return;
    return commandsIn(action.parameters)
      .filter(({ program, args }) => others.some(([manager]) => manager === program) && installs(program, args))
      .map(({ program }) => ({ message: `This project uses ${OURS}, not ${program}.` }));
  },
  // A script can install without saying so, so the diff is checked too.
  result: ({ changes }) =>
    changes
      .filter(({ path, status }) => status === "added" && others.some(([, name]) => path.split("/").at(-1) === name))
      .map(({ path }) => ({ message: `Delete ${path}: this project uses ${OURS}.`, path })),
});
