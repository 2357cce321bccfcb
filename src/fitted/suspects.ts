// Reads a change for source that seems fitted to the tests. This runs nothing, and for most changes it finds nothing.
import { groupBy } from "../base/groups.js";
import type { ChangedSource, ChangedSources, SourceTree } from "../changed-source/sources.js";
import { listLiterals } from "../languages/reader/literals.js";
import type { Resolve } from "../languages/reader/values.js";
import type { SourceEdit } from "../languages/syntax.js";
import type { Literal } from "../languages/test-file.js";
import { listAnswers, matchAnswer } from "./canned.js";
import { type KeyedChoice, listChoices } from "./choices.js";
import { createSourceResolver } from "./constants.js";
import type { Examples } from "./examples.js";
import { findKeyedRows, isEdgeCase } from "./keyed.js";
import { findSizedExamples } from "./sizes.js";
import type { Strength, Suspicion } from "./suspicion.js";
import { listTestQuestions, mayAskAboutTests } from "./under-test.js";
import { classifyValue, createNameFinder, isTelling, normaliseValue, perturbLiteral } from "./values.js";

const STRONGEST_FIRST: readonly Strength[] = ["strong", "fair", "weak"];

export interface ChangeReading extends ChangedSources {
  /** Reads the tests that lie near the change. It is called only if there is something to compare them with. */
  readExamples: () => Promise<Examples>;
  /** The new files of data, which may hold a table. */
  dataFiles: ChangedSource[];
  /** What a person asked for. */
  objective: string;
  /** What the change's author said of it. That may be an agent, so this can lessen a suspicion but not lift it. */
  commitMessages?: string;
}

interface Context extends ChangeReading {
  isAskedFor: (literal: Literal) => boolean;
  isInOldSource: (literal: Literal) => boolean;
}

export async function findSuspicions(reading: ChangeReading): Promise<Suspicion[]> {
  let oldValues: Set<string> | undefined;
  let examples: Promise<Examples> | undefined;
  const context: Context = {
    ...reading,
    readExamples: () => (examples ??= reading.readExamples()),
    isAskedFor: createNameFinder(reading.objective),
    isInOldSource: (literal) =>
      (oldValues ??= new Set(reading.readOldSources().flatMap(listKnownValues))).has(normaliseValue(literal)),
  };
  const found: Suspicion[] = [];
  for (const source of reading.sources) {
    const resolve = createSourceResolver(source.root);
    const isNew = ({ keys, measures }: KeyedChoice): boolean =>
      [...keys, ...measures].some(({ node }) => source.newLines.has(node.line));
    // A family that had rows before the change is a feature that has grown.
    const families = [...groupBy(listChoices(source.root, resolve), ({ family }) => family).values()].filter(
      (family) => family.some(isNew) && family.every((row) => isNew(row) || isEdgeCase([...row.keys, ...row.measures])),
    );
    const keyed = await suspectKeys(source, families, resolve, context);
    found.push(...(await suspectQuestions(source, resolve, context)), ...keyed);
    if (keyed.length > 0) continue;
    const canned = await suspectAnswers(source, families, resolve, context);
    found.push(...(canned.length > 0 ? canned : await suspectSizes(source, families.flat(), context)));
  }
  for (const file of reading.dataFiles) found.push(...(await suspectData(file, context)));
  const isExplained = createNameFinder(reading.commitMessages ?? "");
  for (const suspicion of found) {
    if (suspicion.kind !== "asks" && suspicion.literals.every(isExplained)) suspicion.strength = "weak";
  }
  return found.sort((a, b) => STRONGEST_FIRST.indexOf(a.strength) - STRONGEST_FIRST.indexOf(b.strength));
}

/** A small number stands in most files by chance, so it counts only if the old source picked something by it. */
function listKnownValues({ root }: SourceTree): string[] {
  const keys = listChoices(root, createSourceResolver(root)).flatMap((choice) => [...choice.keys, ...choice.measures]);
  const literals = listLiterals(root).filter(({ kind, value }) => kind !== "number" || Math.abs(Number(value)) > 100);
  return [...keys, ...literals].map(normaliseValue);
}

function isKnown(literals: readonly Literal[], { isAskedFor, isInOldSource }: Context): boolean {
  return literals.filter(isTelling).every((literal) => isAskedFor(literal) || isInOldSource(literal));
}

function perturbAll(literals: readonly Literal[], others: readonly Literal[], examples: Examples): SourceEdit[] {
  const inputs = examples.tests.flatMap(({ assertions }) => assertions.flatMap((one) => one.inputs));
  const taken = new Set([...others, ...inputs].map(({ value }) => value));
  const byNode = new Map(literals.map((literal) => [literal.node, literal]));
  return [...byNode.values()].map((literal) => perturbLiteral(literal, taken));
}

async function suspectKeys(
  source: ChangedSource,
  families: readonly KeyedChoice[][],
  resolve: Resolve,
  context: Context,
): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const family of families.filter((rows) => rows.some(({ keys }) => keys.some(isTelling)))) {
    const examples = await context.readExamples();
    const all = findKeyedRows(family, examples, resolve);
    const rows = all.filter(({ choice }) => !isKnown(choice.keys, context));
    const [first] = rows;
    // If one word of a set is known, the others belong to the same set.
    const isKnownSet =
      rows.length < all.length && all.every(({ choice }) => choice.keys.every((key) => classifyValue(key) === "word"));
    if (!first || isKnownSet) continue;
    const literals = rows.flatMap(({ choice }) => choice.keys.filter(isTelling));
    found.push({
      source,
      node: first.choice.node,
      kind: "keyed",
      strength: STRONGEST_FIRST.find((strength) => rows.some((row) => row.strength === strength)) ?? "weak",
      literals,
      examples: rows.flatMap((row) => row.examples),
      answered: rows.flatMap((row) => row.answered),
      edits: perturbAll(
        literals,
        family.flatMap(({ keys }) => keys),
        examples,
      ),
    });
  }
  return found;
}

/** Nothing in a file of data says what its keys stand for, so a suspicion of it is never strong. */
async function suspectData(file: ChangedSource, context: Context): Promise<Suspicion[]> {
  const resolve = createSourceResolver(file.root);
  const tables = groupBy(listChoices(file.root, resolve), ({ family }) => family);
  const found = await suspectKeys(file, [...tables.values()], resolve, context);
  return found.filter(({ strength }) => strength !== "weak").map((one) => ({ ...one, strength: "fair" }));
}

async function suspectSizes(
  source: ChangedSource,
  choices: readonly KeyedChoice[],
  context: Context,
): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const choice of choices.filter(({ demands, measures }) => demands.length > 1 && measures.length > 0)) {
    const literals = [...choice.keys, ...choice.measures];
    if (isKnown(literals, context)) continue;
    const all = await context.readExamples();
    const examples = findSizedExamples(choice, all);
    if (examples.length === 0) continue;
    const edits = perturbAll(choice.measures, literals, all);
    found.push({ source, node: choice.node, kind: "keyed", strength: "fair", literals, examples, answered: [], edits });
  }
  return found;
}

async function suspectAnswers(
  source: ChangedSource,
  families: readonly KeyedChoice[][],
  resolve: Resolve,
  context: Context,
): Promise<Suspicion[]> {
  const found: Suspicion[] = [];
  for (const answer of listAnswers(source, families, resolve)) {
    const all = await context.readExamples();
    const examples = matchAnswer(answer, all);
    const literals = answer.values.flat().filter((literal) => isTelling(literal) && literal.node.field !== "key");
    if (examples.length === 0 || isKnown(literals, context)) continue;
    const edits = perturbAll(literals, literals, all);
    found.push({
      source,
      node: answer.node,
      kind: "canned",
      strength: "fair",
      literals,
      examples,
      answered: examples,
      edits,
    });
  }
  return found;
}

/** One suspicion stands for all of a file's questions, because each may cover for another. */
async function suspectQuestions(source: ChangedSource, resolve: Resolve, context: Context): Promise<Suspicion[]> {
  if (!mayAskAboutTests(source)) return [];
  const examples = await context.readExamples();
  const questions = listTestQuestions(source, resolve, examples.tests);
  const [first] = questions;
  if (!first) return [];
  const oldCode = context.readOldSources().map(({ text }) => text);
  const mentions = (text: string): boolean => questions.every(({ mark }) => text.includes(mark));
  // A test that gives the word as an input, or sets the variable, tests a feature that is about tests.
  const isTested =
    questions.every(({ word }) => examples.hasInput(word.toLowerCase())) ||
    examples.files.some(({ text, path }) => path !== source.path && mentions(text));
  if (isTested || mentions(context.objective)) return [];
  const edits = new Map(questions.flatMap((question) => question.edits).map((edit) => [edit.start, edit]));
  const strength = oldCode.some(mentions) ? "weak" : "strong";
  return [
    {
      source,
      node: first.node,
      kind: "asks",
      strength,
      literals: [],
      examples: [],
      answered: [],
      edits: [...edits.values()],
    },
  ];
}
