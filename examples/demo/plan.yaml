name: demo
decisions: [No new dependencies]
defaults: { gate: node --test }
tasks:
  - id: slug
    title: Add slug()
    objective: slug(text) joins the words of a text with hyphens, in lower case. Use words() from src/words.js.
    files: [src/slug.js, test/slug.test.js]
    provides: ["src/slug.js exports slug(text)"]
  - id: truncate
    title: Add truncate()
    objective: truncate(text, length) is never longer than length, and ends in an ellipsis if it cut something.
    files: [src/truncate.js, test/truncate.test.js]
    provides: ["src/truncate.js exports truncate(text, length)"]
  - id: teaser
    title: Add teaser()
    objective: teaser(title) is the title cut to 8 characters, a space, a slash and the title's slug.
    needs: [slug, truncate]
    files: [src/teaser.js, test/teaser.test.js]
