import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { buildProgram } from "../../services/cli/program.js";
import * as library from "../../services/library/index.js";
import { defaultsSchema, planSchema } from "../../src/config/plan-schema.js";
import { configSchema } from "../../src/config/schema.js";
import { eventData } from "../../src/events/schema.js";
import * as api from "../../src/index.js";
import { RULES } from "../../src/policies/index.js";
import * as testing from "../../src/testing.js";
import { ROOT } from "../support/programs.js";

const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const prose = (file) => read(file).replace(/^```[^]*?^```/gm, "");
const spansIn = (text) => [...text.matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);
const linksIn = (text) => [...text.matchAll(/\[([^\]]*)\]\(([^)\s]+)\)/g)].map(([, name, to]) => ({ name, to }));

/** The names in the first column of a page's tables. */
const rowsOf = (file) => (prose(file).match(/^\|[^|]*/gm) ?? []).flatMap(spansIn);

const DOCS = fs
  .readdirSync(path.join(ROOT, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS];

const commandsUnder = (parent, prefix = "") =>
  parent.commands.flatMap((command) => {
    const isGroup = command.commands.length > 0 && command.registeredArguments.length === 0;
    const own = isGroup ? [] : [{ name: prefix + command.name(), options: command.options }];
    return [...own, ...commandsUnder(command, `${command.name()} `)];
  });
const program = buildProgram();
const commands = commandsUnder(program);
const flagsOf = ({ options }) => options.flatMap(({ hidden, short, long }) => (hidden ? [] : (long ?? short)));
const flagsIn = (text) => text.match(/(?<![\w-])--?[a-zA-Z][\w-]*/g) ?? [];

test("each command has a section or a row, with all its flags", () => {
  const entries = prose("docs/reference/commands.md").match(/^### `[^]*?(?=^##)|^### `[^]*|^\| `.*/gm);
  const shared = ["--run", "--log"];
  const missing = commands.flatMap((command) => {
    const entry = entries.filter((text) => new RegExp(`^(###|\\|) \`${command.name}[ \`]`).test(text)).join("\n");
    if (entry === "") return command.name;
    const inherited = entry.includes("the flags of `run`") ? flagsOf(commands.find(({ name }) => name === "run")) : [];
    const named = [...shared, ...inherited, ...flagsIn(entry)];
    return flagsOf(command).flatMap((flag) => (named.includes(flag) ? [] : `${command.name} ${flag}`));
  });
  expect(missing).toEqual([]);
  expect(flagsIn(read("docs/reference/commands.md"))).toEqual(expect.arrayContaining([...shared, ...flagsOf(program)]));
});

test.each(PAGES)("%s shows only commands and flags that exist", (page) => {
  const lines = read(page).match(/(?<=^|^\$ |`|\/)countersign [a-z][^`|#\n]*/gm) ?? [];
  const sentences = new Set(prose(page).match(/^countersign .*/gm));
  const wrong = lines
    .filter((line) => ![...sentences].some((sentence) => sentence.startsWith(line)))
    .filter((line) => {
      const command = commands.find(({ name }) => `${line} `.startsWith(`countersign ${name} `));
      const known = [...program.options, ...(command?.options ?? [])].flatMap(({ short, long }) => [short, long]);
      return !command || flagsIn(line.replace(/"[^"]*"/g, "")).some((flag) => !known.includes(flag));
    });
  expect(wrong).toEqual([]);
});

test.each([
  ["docs/reference/plan-fields.md", [...Object.keys({ ...planSchema.shape, ...defaultsSchema.shape }), "id", "done"]],
  ["docs/reference/config.md", Object.keys(configSchema.shape)],
  ["docs/reference/events.md", Object.keys(eventData)],
  ["docs/reference/commands.md", Object.keys(library).filter((name) => !(name in api))],
  ["docs/guides/audit.md", Object.keys(parse(read("action.yml")).inputs)],
  ["docs/reference/policies.md", Object.keys({ ...api, ...testing })],
])("%s has a row for each name in the code", (page, names) => {
  const rows = rowsOf(page);
  expect(names.filter((name) => !rows.includes(name))).toEqual([]);
});

test("each rule has a page, which the index links to", () => {
  const pages = DOCS.filter((page) => /^docs\/rules\/[a-z]/.test(page)).map((page) => path.basename(page, ".md"));
  const linked = linksIn(read("docs/rules/README.md")).map(({ to }) => path.basename(to, ".md"));
  expect(pages).toEqual(expect.arrayContaining(RULES.map(({ name }) => name)));
  expect(linked).toEqual(expect.arrayContaining(pages));
});

/** As GitHub derives them from headings. */
const anchorsOf = (file) =>
  (prose(file).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = linksIn(prose(page)).filter(({ to }) => {
    if (/^https?:/.test(to)) return false;
    const [name, anchor] = to.split("#");
    const file = name ? path.join(path.dirname(page), name) : page;
    return !fs.existsSync(path.join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test.each(PAGES)("the paths of this project that %s names exist", (page) => {
  const own = page === "CONTRIBUTING.md" || page === "docs/internals/architecture.md" ? "|src|docs|scripts|test" : "";
  // A file that the page tells its reader to write does not exist yet.
  const paths = spansIn(prose(page).replace(/^Write `\S+`:$/gm, "")).filter((span) =>
    new RegExp(`^(services|machines|bench|examples${own})/[a-z\\d./-]*$`).test(span),
  );
  expect(paths.filter((name) => !fs.existsSync(path.join(ROOT, name)))).toEqual([]);
});

test("each test that the guarantees name exists, under that name", () => {
  const links = linksIn(read("docs/reference/guarantees.md").replace(/^[^|].*/gm, "")).filter(({ to }) =>
    to.includes("/test/"),
  );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter(({ name, to }) => !read(path.join("docs/reference", to)).includes(name))).toEqual([]);
});

test("the glossary has at most 15 terms", () => {
  const terms = read("docs/reference/glossary.md").match(/^\|.*/gm).slice(2);
  expect(terms.length).toBeGreaterThan(0);
  expect(terms.length).toBeLessThanOrEqual(15);
});

test.each(DOCS.filter((page) => page.startsWith("docs/guides/")))("%s starts with a command", (page) => {
  const [, introduction, language] = read(page).match(/^# .*\n([^]*?)^```(\w*)/m) ?? [];
  expect(language).toBe("sh");
  // At most one short sentence may come between the title and the command.
  expect(introduction.trim()).toMatch(/^.{0,120}$/);
  expect(introduction).not.toMatch(/[.?!] /);
});

test("each page is linked from the README or from an index that the README links to", () => {
  const targetsOf = (page) => linksIn(prose(page)).map(({ to }) => path.join(path.dirname(page), to.split("#")[0]));
  const direct = targetsOf("README.md");
  const linked = [...direct, ...direct.filter((page) => page.endsWith("/README.md")).flatMap(targetsOf)];
  expect(DOCS.filter((page) => !linked.includes(page))).toEqual([]);
});
