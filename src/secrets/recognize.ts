// Tells which variables plainly hold a key or a token.

export interface Secret {
  name: string;
  value: string;
}

/** Masking anything shorter would garble ordinary text. */
const SHORTEST_SECRET = 4;

const KEY_NAME =
  /(^|_)((API|ACCESS|SECRET)?KEY|(AUTH)?TOKEN|SECRET|CREDENTIALS?|PAT|PASS(PHRASE)?)(_\d+)?$|PASSW(OR)?D$/i;
const OTHER_WORDS = /(^|_)(SECRET_KEY|API_KEY|BEARER_TOKEN)_(?!.*(FILE|PATH|ID|NAME|URL|MS)$)/i;
const NO_KEY = /PUBLI(C|SHABLE)|^GIT_CONFIG_KEY_|(^|_)(CACHE|SORT|PARTITION|PRIMARY|GPG)_KEY$/i;
const URL_PASSWORD = /^[a-z][\w+.-]*:\/\/[^\s/:@]*:([^\s/@]+)@/i;

export function isKeyName(name: string): boolean {
  return (KEY_NAME.test(name) || OTHER_WORDS.test(name)) && !NO_KEY.test(name);
}

/**
 * Whether a value is unlikely to appear by chance. A word such as `postgres`, a number or a path may be a password, but
 * it also appears in ordinary code.
 */
function isDistinctive(value: string): boolean {
  if (/^(~|\.{0,2})(\/[\w.@-]+)+\/?$/.test(value)) return false;
  return value.length >= 12 || (value.length >= 8 && /\d/.test(value) && /\D/.test(value));
}

/** The secrets among some variables: those that are `declared`, keys and tokens, and passwords inside URLs. */
export function findSecrets(
  variables: Readonly<Record<string, string | undefined>>,
  declared: readonly string[] = [],
): Secret[] {
  return Object.entries(variables).flatMap(([name, whole = ""]) => {
    const value = whole.trim();
    if (declared.includes(name)) return value.length >= SHORTEST_SECRET ? { name, value } : [];
    const candidate = isKeyName(name) ? value : URL_PASSWORD.exec(value)?.[1];
    return candidate !== undefined && isDistinctive(candidate) ? { name, value: candidate } : [];
  });
}
