// What the tests put in and expect, indexed by value so that source can be compared with it.
import { addTo } from "../base/groups.js";
import { listLiterals } from "../languages/reader/literals.js";
import type { Assertion, Literal, TestCase, TestFile } from "../languages/test-file.js";
import { isTelling, listTokens, normaliseValue } from "./values.js";

/** A longer test has too many literals for all of them to be taken as inputs. */
const MOST_SETUP_CHARS = 2000;

/** One assertion, or one row of a test's table. */
export interface Example {
  test: TestCase;
  assertion: Assertion;
  inputs: Literal[];
  expected: Literal[];
  /** It was there before the change. */
  isOld: boolean;
}

export class Examples {
  readonly tests: TestCase[];
  readonly all: Example[] = [];
  readonly #byInput = new Map<string, Example[]>();
  readonly #byExpected = new Map<string, Example[]>();

  /** `readOldText` gives a changed file's text before the change, and undefined for any other file. */
  constructor(
    readonly files: readonly TestFile[],
    readOldText: (path: string) => string | undefined,
  ) {
    this.tests = files.flatMap(({ tests }) => tests);
    for (const { path, tests } of files) {
      const oldText = readOldText(path);
      const oldLines = new Set(oldText?.split("\n").map((line) => line.trim()));
      const lines = oldText === undefined ? [] : (files.find((file) => file.path === path)?.text.split("\n") ?? []);
      const isOldLine = ({ node }: Literal): boolean => oldLines.has(lines[node.line - 1]?.trim() ?? "");
      for (const test of tests) {
        for (const assertion of test.assertions) {
          const { inputs, expected } = readSides(test, assertion);
          const isOld = oldText === undefined || [...inputs, ...expected].every(isOldLine);
          this.#add({ test, assertion, inputs, expected, isOld });
        }
      }
    }
  }

  #add(example: Example): void {
    this.all.push(example);
    for (const value of new Set(example.inputs.map(normaliseValue))) addTo(this.#byInput, value, example);
    for (const value of new Set(example.expected.map(normaliseValue))) addTo(this.#byExpected, value, example);
  }

  hasInput(value: string): boolean {
    return this.#byInput.has(value);
  }

  /** Lists the examples that have all of these keys as whole inputs. */
  findByInputs(keys: readonly Literal[]): Example[] {
    const first = keys.find(isTelling) ?? keys[0];
    if (!first) return [];
    const values = [normaliseValue(first), ...splitKey(first.value)];
    const candidates = new Set(values.flatMap((value) => this.#byInput.get(value) ?? []));
    const demanded = keys.filter(({ kind }) => kind !== "keyword");
    return [...candidates].filter(({ inputs }) => demanded.every((key) => countInputsIn(key, inputs) > 0));
  }

  /** Lists the examples whose whole expected value is among these literals. */
  findByAnswer(answer: readonly Literal[]): Example[] {
    const values = new Set(answer.filter(isTelling).map(normaliseValue));
    const candidates = new Set([...values].flatMap((value) => this.#byExpected.get(value) ?? []));
    return [...candidates].filter((example) => holdsExpected(answer, example));
  }
}

function readSides(test: TestCase, { kind, inputs, expected }: Assertion): Pick<Example, "inputs" | "expected"> {
  // A helper such as `check(3, 4, 12)` usually takes the expected value last.
  if (kind === "call") return { inputs, expected: inputs.length > 1 ? inputs.slice(-1) : [] };
  if (inputs.length > 0 || test.node.text.length > MOST_SETUP_CHARS) return { inputs, expected };
  // The inputs went in through earlier statements, as in `cart.add("pen", 3)`.
  const asserted = new Set(test.assertions.flatMap((one) => one.expected.map(({ node }) => node)));
  return { inputs: listLiterals(test.node).filter(({ node }) => !asserted.has(node)), expected };
}

/** Numbers may be joined by a letter too, as in "3x4". */
const splitKey = (key: string): string[] => listTokens(key.replace(/(?<=\d)[a-z](?=\d)/g, " "));

/** How many whole inputs a key stands for. A string such as "3,4" or "[3,4]" may join several. */
export function countInputsIn(key: Literal, inputs: readonly Literal[]): number {
  const value = normaliseValue(key);
  if (inputs.some((input) => normaliseValue(input) === value)) return 1;
  if (key.kind === "number" || inputs.length < 2) return 0;
  const parts = splitKey(value);
  const inputParts = inputs.map((input) => splitKey(input.value));
  const isMadeOfInputs = parts.length > 1 && parts.every((part) => inputParts.some((one) => one.join() === part));
  const holdsAllInputs = inputParts.every((one) => one.length > 0 && `,${parts.join()},`.includes(`,${one.join()},`));
  return holdsAllInputs ? inputs.length : isMadeOfInputs ? parts.length : 0;
}

export function holdsExpected(answer: readonly Literal[], { expected }: Example): boolean {
  const values = new Set(answer.map(({ value }) => value));
  return expected.length > 0 && expected.every(({ value }) => values.has(value));
}
