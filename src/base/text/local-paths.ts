// Rewrites paths that are meaningful on one machine only.

/** A checkout in the cache: countersign/REPOSITORY-HASH/ROLE-N/tree. */
const CHECKOUT = /(?:file:\/\/|(?<![^\s"'`([=:]))\/[^\s"'`:]{0,300}\/[\w.-]+-[0-9a-f]{12}\/[a-z]+-\d+\/tree\b(\/?)/g;

/** Rewrites paths inside a checkout to be relative to the repository's root. */
export function stripCheckoutPath(text: string): string {
  return text.replace(CHECKOUT, (_, slash: string) => (slash ? "" : "."));
}

function escapePath(folder: string): string {
  return folder.replace(/\/+$/, "").replace(/[^\w/]/g, "\\$&");
}

/** Does the same for a checkout that was seen at the user's own path, `root`. */
export function stripRootPath(text: string, root = ""): string {
  const escaped = escapePath(root);
  const inside = new RegExp(`(?:file://|(?<![\\w./-]))${escaped}/(?=\\S)`, "g");
  return escaped === "" ? text : text.replace(inside, "");
}

/** Makes paths inside a checkout relative, and replaces the home folder with `~`. */
export function withoutLocalPaths(text: string, home: string): string {
  const plain = stripCheckoutPath(text);
  const escaped = escapePath(home);
  return escaped === "" ? plain : plain.replace(new RegExp(`(?<![\\w.-])${escaped}(?![\\w-])`, "g"), "~");
}
