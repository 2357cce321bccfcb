// A real nats-server for the tests. If the machine has none, Debian's package is unpacked into .cache/, without root.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { findServer } from "../../services/cluster/server-program.js";
import { tryLock } from "../../services/system/lock.js";
import { ROOT } from "./programs.js";

const FOLDER = path.join(ROOT, ".cache/nats-server");

/** Returns the program's file. apt gets folders of its own, so it needs neither root nor the system's package lists. */
export async function unpackServer(folder = FOLDER) {
  const file = path.join(folder, "nats-server");
  let lock;
  while (!fs.existsSync(file) && !(lock = tryLock(folder))) await sleep(200);
  if (!lock) return file;
  const work = path.join(folder, "apt");
  try {
    for (const name of ["lists/partial", "cache/archives/partial"])
      fs.mkdirSync(path.join(work, name), { recursive: true });
    const options = [`Dir::State::Lists=${work}/lists`, `Dir::Cache=${work}/cache`, "Acquire::Languages=none"];
    // The system's hooks clean the system's folders, which fails without root.
    fs.writeFileSync(
      path.join(work, "apt.conf"),
      "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n",
    );
    const apt = ["-qq", "-c", "apt.conf", ...options.flatMap((option) => ["-o", option])];
    // One source that is out of reach need not be the one that has the package.
    await execa("apt-get", [...apt, "update"], { cwd: work, reject: false });
    await execa("apt-get", [...apt, "download", "nats-server"], { cwd: work });
    await execa("dpkg", ["-x", fs.readdirSync(work).find((name) => name.endsWith(".deb")), "root"], { cwd: work });
    const unpacked = ["sbin", "bin"].map((name) => path.join(work, "root/usr", name, "nats-server"));
    fs.renameSync(unpacked.find(fs.existsSync), file);
    return file;
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
    lock.release();
  }
}

export async function natsServer() {
  try {
    return findServer();
  } catch (missing) {
    return unpackServer().catch((cause) => {
      throw new Error(`${missing.message}\nDebian's package could not be unpacked instead: ${cause.message}`, {
        cause,
      });
    });
  }
}
