// The program that the watchdog runs once its owner has died. Its arguments are the mark and the process groups.
import { killMarkedProcesses, sendSignal } from "./marked-processes.js";

const [mark = "", ...groups] = process.argv.slice(2);
for (const leader of groups.map(Number).filter((pid) => pid > 1)) sendSignal(-leader, "SIGKILL");
await killMarkedProcesses(mark);
