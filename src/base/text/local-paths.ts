// Paths that mean something on one machine only.

/** A checkout in the cache: countersign/REPOSITORY-HASH/ROLE-N/tree. */
const CHECKOUT = /(?:file:\/\/|(?<![^\s"'`([=:]))\/[^\s"'`:]{0,300}\/[\w.-]+-[0-9a-f]{12}\/[a-z]+-\d+\/tree\b(\/?)/g;

/** Names a checkout's files as the repository does. */
export function fromCheckout(text: string): string {
  return text.replace(CHECKOUT, (_, slash: string) => (slash ? "" : "."));
}

/** The same, and a home folder is `~`. */
export function withoutLocalPaths(text: string, home: string): string {
  const plain = fromCheckout(text);
  const escaped = home.replace(/\/+$/, "").replace(/[^\w/]/g, "\\$&");
  return escaped === "" ? plain : plain.replace(new RegExp(`(?<![\\w.-])${escaped}(?![\\w-])`, "g"), "~");
}
