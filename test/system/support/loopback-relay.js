// Runs a command in a network namespace whose only way out is one Unix socket, which it offers on a loopback port.
import { spawn } from "node:child_process";
import net from "node:net";

const [socket, port, program, ...args] = process.argv.slice(2);
net
  .createServer({ noDelay: true }, (inner) => {
    const outer = net.connect(socket);
    for (const end of [inner, outer]) end.on("error", () => [inner, outer].forEach((one) => one.destroy()));
    inner.pipe(outer).pipe(inner);
  })
  .listen(Number(port), "127.0.0.1", () => {
    spawn(program, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
  });
