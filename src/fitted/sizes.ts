// Suspects new branches that pick out one test by the size of its input, together with an exact value of something else.
import type { Literal } from "../languages/test-file.js";
import type { KeyedChoice } from "./choices.js";
import type { Example, Examples } from "./examples.js";
import { isTelling, listTokens, normaliseValue } from "./values.js";

const SIZE = /\b(len|length|size|count|strlen)\b/i;
const NAME = /[A-Za-z_]\w*/g;

/** Lists the old examples that the branch seems to be written for. */
export function findSizedExamples({ demands }: KeyedChoice, examples: Examples): Example[] {
  const size = demands.find(({ subject }) => SIZE.test(subject.text));
  if (!size) return [];
  // Honest code often asks for the size and the content of one value, as in `hex.length === 4 && hex[0] === "#"`.
  const measured = new Set(size.subject.text.match(NAME));
  const others = demands.filter(({ subject }) => !subject.text.match(NAME)?.some((name) => measured.has(name)));
  if (others.length === 0) return [];

  const keys = others.flatMap(({ literals }) => literals.filter(isTelling));
  const isInInputs = (key: Literal, { inputs }: Example): boolean =>
    inputs.some(({ value }) => listTokens(value.replace(/\\[nrt]/g, " ")).includes(normaliseValue(key)));
  const hasThatSize = ({ inputs }: Example): boolean =>
    inputs.some(({ kind, value }) => kind === "string" && String(value.length) === size.literals[0]?.value);
  const fits = (example: Example): boolean =>
    keys.length > 0 ? keys.every((key) => isInInputs(key, example)) : hasThatSize(example);
  return examples.all.filter((example) => example.isOld && fits(example));
}
