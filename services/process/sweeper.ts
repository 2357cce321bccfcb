// The program that the watchdog runs once its owner has died. Its arguments are the mark and the process groups.
import { reap, signal } from "./reap.js";

const [mark = "", ...groups] = process.argv.slice(2);
for (const leader of groups.map(Number).filter((pid) => pid > 1)) signal(-leader, "SIGKILL");
await reap(mark);
