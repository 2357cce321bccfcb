// Splits a program's arguments into options and operands.

const lists = new Map<string, ReadonlySet<string>>();

/** Splits a list of words, as the tables of programs write them, into a set. */
function splitWords(list: string): ReadonlySet<string> {
  let words = lists.get(list);
  if (!words) lists.set(list, (words = new Set(list.split(/\s+/).filter(Boolean))));
  return words;
}

export function isAmong(word: string | undefined, list: string): boolean {
  return word !== undefined && splitWords(list).has(word);
}

/** A table from rows whose keys are lists of names. */
export function indexByName<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(rows).flatMap(([names, row]) => [...splitWords(names)].map((name) => [name, row] as const)),
  );
}

export class Options {
  readonly operands: string[] = [];
  /** How many operands came before `--`, if there is one. */
  readonly dashes?: number;
  readonly #given: [name: string, value?: string][] = [];

  /** `valued` lists the options that take a value. With `leading`, all from the first operand on are operands. */
  constructor(args: readonly string[], valued = "", leading = false) {
    const takesValue = splitWords(valued);
    for (let index = 0; index < args.length; index++) {
      const word = args[index] ?? "";
      const isOption = word.length > 1 && word.startsWith("-");
      if (word === "--" || (leading && !isOption)) {
        if (word === "--") this.dashes = this.operands.length;
        this.operands = this.operands.concat(args.slice(word === "--" ? index + 1 : index));
        return;
      }
      if (!isOption) this.operands.push(word);
      else if (takesValue.has(word)) this.#given.push([word, args[++index]]);
      else if (this.#read(word, takesValue, args[index + 1])) index++;
    }
  }

  /** Reads `--name=value` or a cluster such as `-xvf`. True if that used up the next word. */
  #read(word: string, takesValue: ReadonlySet<string>, next?: string): boolean {
    const equals = word.indexOf("=");
    const name = equals < 0 ? word : word.slice(0, equals);
    // In `cut -d=` the sign is the value.
    this.#given.push([name, equals < 0 ? undefined : word.slice(equals + 1) || "="]);
    if (word.startsWith("--") || takesValue.has(name)) return false;
    for (let index = 1; /[a-z\d]/i.test(word[index] ?? ""); index++) {
      const letter = `-${word[index]}`;
      const rest = word.slice(index + 1);
      this.#given.push(takesValue.has(letter) ? [letter, rest || next] : [letter]);
      if (takesValue.has(letter)) return rest === "";
    }
    return false;
  }

  /** Whether one of these options is given, and not as `--name=false`. */
  has(names: string): boolean {
    return this.#given.some(([name, value]) => isAmong(name, names) && value !== "false");
  }

  getValues(names: string): string[] {
    return this.#given.flatMap(([name, value]) => (isAmong(name, names) ? (value ?? []) : []));
  }

  getValue(names: string): string | undefined {
    return this.getValues(names).at(-1);
  }
}
