// A scripted agent for the `text` harness. It writes the files that its argument lists as JSON.
import { writeFiles } from "./write-files.js";

const files = JSON.parse(process.argv[2]);
writeFiles(process.cwd(), files);
console.log(`RESULT: DONE\nFILES: ${Object.keys(files).join(", ")}\nGATE: The tests pass.`);
