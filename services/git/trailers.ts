// git reads trailers only from a message's last paragraph, so new ones must join those that are there.

const TRAILER = /^[a-z\d-]+[ \t]*:/i;
const WRITTEN_BY_GIT = /^(Signed-off-by: |\(cherry picked from commit )/;

/** Follows git: the paragraph holds only trailers, or a quarter of it does and git itself writes one of them. */
function endsInTrailers(message: string): boolean {
  const [, ...body] = message.split(/\n[ \t]*\n\s*/);
  // A line that starts with a space continues the one before it.
  const lines = (body.at(-1)?.split("\n") ?? []).filter((line) => /^\S/.test(line));
  const trailers = lines.filter((line) => TRAILER.test(line) || WRITTEN_BY_GIT.test(line));
  if (trailers.length === lines.length) return lines.length > 0;
  return trailers.some((line) => WRITTEN_BY_GIT.test(line)) && trailers.length * 4 >= lines.length;
}

export function appendTrailers(message: string, trailers: string): string {
  return `${message}${endsInTrailers(message) ? "\n" : "\n\n"}${trailers}`;
}
