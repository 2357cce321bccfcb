// Records what a user types and sees in a world, and compares it with a Markdown file in transcripts/.
import fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { formatEvent } from "./events.js";

const fence = (language, text) => `\`\`\`\`${language}\n${text.trimEnd()}\n\`\`\`\``;
const quote = (argument) => (/^[\w./=-]+$/.test(argument) ? argument : `'${argument}'`);

/** Replaces what differs from one run to the next. */
function normalise(text, world) {
  return text
    .replaceAll(world.folder, "<tmp>")
    .replace(/\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z| UTC)?)?|\b\d\d:\d\d:\d\d\b/g, "<time>")
    .replace(/\b[\da-f]{7,64}\b/g, "<hash>")
    .replace(/\b(\d+m)?\d+(\.\d)?m?s\b/g, "<duration>")
    .replace(/ +$/gm, "");
}

function formatBrief({ task, attempt, phase, round, subject, feedback = [] }) {
  const told = feedback.length > 0 ? `, told of ${feedback.map(({ rule }) => `[${rule}]`).join(" ")}` : "";
  return `${task.id}#${attempt} ${phase}${subject ? ` of the ${subject}` : ""}, round ${round}${told}`;
}

export class Transcript {
  #world;
  #sections: string[];

  constructor(world, title, introduction) {
    for (const agent of Object.values<{ command; env }>(world.settings.agents ?? {})) {
      agent.command.splice(1, 0, "--import", new URL("wait-for-kept-work.js", import.meta.url).href);
      agent.env = { RUN_LOG: world.logFile() };
    }
    // Whether there is a sandbox depends on the machine, and the output says so.
    this.#world = world.config({ sandbox: "off" });
    this.#sections = [`# ${title}`, introduction.replace(/^ +/gm, "")];
  }

  #add(heading, ...paragraphs) {
    this.#sections.push(`## ${heading}`, ...paragraphs);
  }

  plan(plan) {
    this.#world.plan(plan);
    this.#add("The plan", fence("yaml", fs.readFileSync(path.join(this.#world.repo, "plan.yaml"), "utf8")));
  }

  /** Runs the executable, and records both of its streams and its exit code. */
  async type(...args) {
    const { exitCode, stdout, stderr } = await this.#world.cli(...args);
    this.#add(
      `\`countersign ${args.map(quote).join(" ")}\``,
      ...(stderr ? ["Standard error:", fence("text", stderr)] : []),
      ...(stdout ? ["Standard output:", fence("text", stdout)] : []),
      `The exit code is ${exitCode}.`,
    );
  }

  /** Starts the run r1, with one task at a time so that the order of its events is fixed. */
  run(...flags) {
    return this.type("run", "plan.yaml", "--id", "r1", "-j", "1", ...flags);
  }

  async #addRecords() {
    const briefs = this.#world.briefs();
    if (briefs.length > 0) this.#add("What the agents were asked", fence("text", briefs.map(formatBrief).join("\n")));
    this.#add("The events", fence("text", this.#world.events().map(formatEvent).join("\n")));
    const commits = this.#world.git("log", "--reverse", "--name-status", "--format=%B", "main..countersign/r1");
    this.#add("The commits on the run's branch", commits ? fence("text", commits) : "There are none.");
    await this.type("ledger");
  }

  /** Adds the run's records, if there was a run, and compares the whole with the file of this name. */
  async compare(name) {
    if (this.#world.events().length > 0) await this.#addRecords();
    const text = normalise(`${this.#sections.join("\n\n")}\n`, this.#world);
    await expect(text).toMatchFileSnapshot(path.join(import.meta.dirname, "transcripts", `${name}.md`));
  }
}
