// A relay in front of the test's own NATS server, which can cut a client off, and repeat or delay its messages.
import { once } from "node:events";
import net from "node:net";
import { onTestFinished } from "vitest";

/** The length of the protocol frame at the start of `bytes`, and its first line; undefined if it is not all there. */
function frameOf(bytes) {
  const end = bytes.indexOf("\r\n");
  if (end < 0) return undefined;
  const line = bytes.toString("utf8", 0, end);
  const length = end + 2 + (/^H?PUB /.test(line) ? Number(line.split(" ").at(-1)) + 2 : 0);
  return length <= bytes.length ? { line, length } : undefined;
}

export async function faultyNetwork(port) {
  const sockets = new Set<net.Socket>();
  const network = {
    url: "",
    /** The names of the clients whose traffic is dropped, both ways. */
    cut: new Set(),
    /** Returns delays in milliseconds. The next countersign message is delivered once after each delay. */
    deliveries: () => [0],
  };
  const relay = net.createServer({ noDelay: true }, (client) => {
    const server = net.connect({ port, host: "127.0.0.1", noDelay: true });
    let [name, rest, torn] = [undefined, Buffer.alloc(0), false];
    /** TCP never loses bytes in the middle of a stream, so a connection that was cut stays unusable. */
    const passes = () => {
      if (network.cut.has(name)) torn = true;
      else if (torn) client.destroy();
      return !torn;
    };
    server.on("data", (bytes) => passes() && client.write(bytes));
    client.on("data", (bytes) => {
      rest = Buffer.concat([rest, bytes]);
      for (let frame; (frame = frameOf(rest)); rest = rest.subarray(frame.length)) {
        const whole = rest.subarray(0, frame.length);
        if (frame.line.startsWith("CONNECT ")) ({ name } = JSON.parse(frame.line.slice(8)));
        const own = /^H?PUB countersign\./.test(frame.line);
        const send = () => passes() && server.write(whole);
        for (const ms of own ? network.deliveries() : [0]) void (ms ? setTimeout(send, ms) : send());
      }
      // A new connection fails at once, or the client would wait out its whole timeout after the cut is mended.
      if (torn && client.bytesRead === bytes.length) client.destroy();
    });
    for (const [one, other] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(one.on("error", () => {}).on("close", () => other.destroy()));
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  network.url = `nats://127.0.0.1:${(relay.address() as net.AddressInfo).port}`;
  return network;
}
