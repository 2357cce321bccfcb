// Tells a command that can serve as a gate from one that cannot, and from prose.
import type { Expectation } from "./expectation.js";

/** Programs whose name, at the start of unmarked text, makes it a command. */
const PROGRAMS = new Set(
  `[ [[ ! awk bash bats bazel biome black bun bundle bunx cargo cat cd clang cmake cmp composer ctest curl dart deno diff
   docker dotnet echo env eslint export find flake8 flutter gcc git go godot gofmt golangci-lint gradle grep hatch head
   helm java jest jq just kubectl ls make mix mocha mvn mypy nix node nox npm npx openspec pdm php phpunit pixi playwright
   pnpm poetry pre-commit prettier psql pwsh pyright pytest python python3 rake rg rspec ruby ruff sbt sed set sh
   shellcheck source swift tail task terraform test timeout tox true false tsc tsx turbo uv uvx vitest wc xcodebuild yarn
   zig for if`.split(/\s+/),
);

const PROSE_WORDS =
  /\s(?:the|that|should|must|sure|is|are|and|then|with|without|of|shows?|returns?|works|passes|succeeds|exists|contains|prints|outputs|manually|to|by)(?=\s|$)/i;

/** More signs of a sentence, for text that is not set as code. A shell loop has some of these words too. */
const MORE_PROSE =
  /\s(?:has|have|had|no|not|or|each|every|through|in|into|it|its|still|again|after|before|when|looks?|gives?|reports?|runs|fails|green|cleanly|successfully)(?=\s|$)|\s- [a-z]+ [a-z]|\w[.:] \p{Lu}|(?:;|&&) (?:check|verify|confirm|ensure|see|look|inspect|review)\s/u;
/** Matches a program's name that is used as an English verb, because the next word is not one of its arguments. */
const VERBS =
  /^(?:go (?!(?:test|build|vet|run|mod|fmt|generate|list|tool|work|install|version)\b)|find \w+ [a-z]|set [a-z]|(?:make|just) (?:an?|some|certain) )/;

/** Runners of tests, builds and linters: their exit code is their verdict. */
const CHECKER = new RegExp(
  [
    String.raw`(?:^|[\s/])(?:pytest|unittest|vitest|jest|mocha|bats|rspec|phpunit|pest|ctest|tox|nox|tsc|vue-tsc|svelte-check|eslint|ruff|mypy|pyright|flake8|shellcheck|golangci-lint|xcodebuild|py_compile)(?:\s|$)`,
    String.raw`(?:^|[\s/])(?:npm|pnpm|yarn|bun|deno|node|cargo|go|dotnet|swift|make|just|task|mvnw?|gradlew?|mix|rake|rails|flutter|dart|zig|sbt|bazel|turbo|nx|playwright|biome|prettier|composer|artisan|manage\.py|terraform|openspec)\s(?:[^&|;]{0,200}[\s:-])?(?:tests?|nextest|build|check|type-?check|lint|vet|clippy|compile|verify|validate|analyze)(?![\w/.])`,
    String.raw`(?:^|&& )(?:test|\[\[?|diff|cmp|bash -n|(?:! )?(?:grep|rg) -\w*q\w*)\s`,
    String.raw`^(?:(?:bash|sh|node|python3?) )?[\w./-]{0,200}(?:test|check|verify)[\w./-]{0,200}\.(?:sh|[cm]?js|py)(?:\s|$)`,
  ].join("|"),
);

const REASONS: [RegExp, string][] = [
  [
    /\|\|\s*[{(]?\s*(?:true|:|echo|printf|exit 0)(?![^})]{0,300}exit [1-9])|;\s*(?:true|echo|exit 0)(?![^})]{0,300}exit [1-9])|set \+e/,
    "hides its own failure",
  ],
  [/(?<!\|)\|&?\s*(?:head|tail|less|more|cat|wc|tee)\b(?![^(]{0,200}\))/, "is judged by its output"],
  [/<[\p{L}][\p{L}\p{N} ./_-]{0,60}>|\s\.\.\.(?:\s|$)|…|\{\{|\bpath\/to\//u, "holds a placeholder"],
  [/\.exe\b|\$env:|^powershell\b/, "is written for Windows"],
];

const CHANGES =
  /(?:^|[;&|(]\s*)(?:mkdir|cp|mv|rm|touch|chmod|ln|sudo|open|sed -i)\s|\s(?:init|generate|migrate|fmt(?!.*check)|--write|--fix)(?:\s|$)/m;

const HOME =
  /(?:^|[\s"'=:(])(?:\/(?:Users|home|root|mnt\/[a-z]|Volumes)\/|~\/|\$\{?HOME\b|[A-Za-z]:[\\/]|\/[a-z]\/Users\/)/;

function withoutQuotes(command: string): string {
  return command.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.){0,4000}"/gs, "Q").replace(/(?:^|\s)#.*/g, "");
}

export function isChecker(command: string): boolean {
  return CHECKER.test(withoutQuotes(command));
}

/** `marked` says that the author set it as code, so that any program's name will do. */
export function looksLikeCommand(text: string, marked: boolean): boolean {
  const bare = withoutQuotes(text).trim();
  const [first = "", second] = bare.replace(/^(?:[({]\s*|\w+=\S*\s+){1,20}/, "").split(/\s+/, 2);
  const script = /^\.{0,2}\/[\w.-]|^[\w.-]+\/[\w./-]*(?:\.sh|bin\/[\w.-]+)$/.test(first);
  const known = script || PROGRAMS.has(first);
  if (/["'`]/.test(bare)) return false;
  if (marked)
    return known || (/^[a-z][\w+-]*$/.test(first) && !/^(?:[=({:]|=>)/.test(second ?? "") && !PROSE_WORDS.test(bare));
  const prose = /^(?:for|if) /.test(bare) ? !/; ?(?:done|fi)\b/.test(bare) : PROSE_WORDS.test(bare);
  const worded = VERBS.test(bare) || (MORE_PROSE.test(bare) && !/\b(?:done|esac)\b/.test(bare));
  const sentence = worded || /\p{L}[.:]$|, |\s\(\w|[^\p{ASCII}]/u.test(bare) || /^(?:test|\[) (?![-!Q$])/.test(bare);
  return (known || (/^[a-z][\w-]*$/.test(first) && /^--?\w/.test(second ?? ""))) && !prose && !sentence;
}

/**
 * Says why a command cannot be a gate, as the end of the sentence "It …". `declared` means that it is in a field for
 * checks.
 */
export function explainUnfitGate(command: string, expected: Expectation, declared: boolean): string | undefined {
  const bare = withoutQuotes(command);
  if (expected === "fail") return "is expected to fail";
  if (expected === "mixed") return "is expected to fail in part";
  if (HOME.test(command) || /(?:^|[;&(]\s*)cd\s+["']?(?:\/(?!tmp)|~)/.test(command))
    return "enters its author's own folders";
  const [, reason] = REASONS.find(([pattern]) => pattern.test(bare)) ?? [];
  if (reason !== undefined) return reason;
  if (CHANGES.test(bare) && !(declared && (expected === "unsaid" || isChecker(command))))
    return "changes things rather than checks them";
  const last =
    bare
      .split(/&&|\||;/)
      .at(-1)
      ?.trim() ?? "";
  const searches = /^(?:git )?(?:grep|rg)\b(?!.* -\w*q)/.test(last);
  const shows =
    /^(?:cat|ls|echo|head|tail|wc|find|tree|cd|export|git (?:status|log|show)|git diff(?!.*--(?:check|exit-code|quiet)))\b/.test(
      bare,
    ) && !bare.includes("&&");
  if (declared && expected === "unsaid")
    return shows && !bare.startsWith("ls ") && !bare.includes("|") ? "is judged by its output" : undefined;
  if (searches || shows || (expected === "output" && !isChecker(command))) return "is judged by its output";
  return undefined;
}

/** One command that passes only if all of these do. */
export function joinCommands(commands: readonly string[]): string | undefined {
  const distinct = [...new Set(commands)];
  if (distinct.length < 2) return distinct[0];
  const enclosed = (command: string): string => {
    if (/[\n#]/.test(command)) return `bash -eo pipefail -c '${command.replaceAll("'", "'\\''")}'`;
    return /;|\|\||\b(?:cd|export|source|exit)\b/.test(withoutQuotes(command)) ? `( ${command} )` : command;
  };
  return distinct.map(enclosed).join(" && ");
}

/** The checks that a gate makes one after another. */
export function splitChecks(gate: string): string[] {
  const parts = withoutQuotes(gate).split(/&&|\n/);
  return parts
    .map((part) => part.replace(/^[\s(]+/, "").trim())
    .filter((part) => isChecker(part) && !/^(?:test|\[|!|grep|rg)/.test(part));
}
