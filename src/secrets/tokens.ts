// Finds providers' tokens with secretlint's recommended rules. They are called directly, because secretlint's own runner is
// asynchronous, so masking could not use it, and it keeps a profile of every call for as long as the process lives.
import type { SecretLintRuleContext, SecretLintRuleCreator, SecretLintSourceCode } from "@secretlint/types";
import { isPlaceholder } from "./placeholders.js";

export interface ProviderToken {
  /** The name of the rule that found it, such as `github`. */
  provider: string;
  value: string;
}

/** One rule applies only to `.npmrc`. Without a path, the text may be that file's. */
export type TokenFinder = (text: string, path?: string) => ProviderToken[];

const RULE_PREFIX = "@secretlint/secretlint-rule-";
/** One lets a comment switch the others off. Two look for private keys, which `private-keys.ts` does better. */
const UNUSED_RULES = ["filter-comments", "privatekey", "gcp"];
/** These report a whole URL, of which only the password is secret. */
const URL_RULES = ["basicauth", "database-connection-string"];
const URL_LOGIN = /:\/\/[^:]*:(?<password>[^@]+)@(?<host>[^/:?]*)/;
const LOCAL_HOST = /^[^.]*$|^(127|0)\.|(^|\.)(example|test|invalid|local|localhost)(\.|$)/;
/** Most text has no word that is long enough, and need not be shown to the rules. */
const LONG_WORD = /[\w+/=%-]{12}/;
// eslint-disable-next-line no-control-regex
const BREAK_OR_COLOUR = /\\{1,4}[nrt]|\x1b\[[\d;]*m/g;

/** The rules overlook a token that follows a letter, as it does after an escaped line break or a colour code. */
function removeEscapes(text: string): string {
  return text.replace(BREAK_OR_COLOUR, "\n").replace(/\\{1,7}"/g, '"');
}

/** Picks the secret from the values that a rule's message mentions. */
function pickSecret(provider: string, values: unknown[]): string | undefined {
  const [longest] = values.filter((value) => typeof value === "string").sort((a, b) => b.length - a.length);
  // The rule for `.npmrc` reports all the rest of the line.
  if (!URL_RULES.includes(provider)) return /[^\s"'`\\]+/.exec(longest ?? "")?.[0];
  const { password, host = "" } = URL_LOGIN.exec(longest ?? "")?.groups ?? {};
  return LOCAL_HOST.test(host) ? undefined : password;
}

function applyRule(rule: SecretLintRuleCreator, content: string, filePath: string): ProviderToken[] {
  const provider = rule.meta.id.slice(RULE_PREFIX.length);
  const tokens: ProviderToken[] = [];
  const context = {
    createTranslator: () => (_: string, data: object) => ({ data }),
    report({ message }: { message: { data?: object } }) {
      const value = pickSecret(provider, Object.values(message.data ?? {}));
      if (value && !isPlaceholder(value)) tokens.push({ provider, value });
    },
  };
  const scanner = rule.create(context as unknown as SecretLintRuleContext, {});
  void scanner.file?.({ content, filePath, contentType: "text" } as SecretLintSourceCode);
  return tokens;
}

/** Loads the rules, which are too large to load for every command. */
export async function loadTokenFinder(): Promise<TokenFinder> {
  const preset = await import("@secretlint/secretlint-rule-preset-recommend");
  const rules = (preset.rules as SecretLintRuleCreator[]).filter(
    ({ meta }) => !UNUSED_RULES.includes(meta.id.slice(RULE_PREFIX.length)),
  );
  return (text, path = ".npmrc") => {
    if (!LONG_WORD.test(text)) return [];
    const content = removeEscapes(text);
    const tokens = rules.flatMap((rule) => applyRule(rule, content, path));
    return [...new Map(tokens.map((token) => [token.value, token])).values()];
  };
}
