// Keeps a few lines at the bottom of a terminal, below all messages.
import { wrapMessages } from "./output.js";

const FRAME_MS = 250;

/** Returns a function that removes the panel. `draw` returns nothing while there is nothing to show. */
export function pinPanel(draw: (size: { columns: number; rows: number }) => string | undefined): () => void {
  let unpin = (): void => {};
  let wanted = true;
  void import("log-update").then(({ createLogUpdate }) => {
    if (!wanted) return;
    const { stderr } = process;
    // A terminal that does not know its size reports 0, which is no room at all.
    stderr.columns ||= 80;
    stderr.rows ||= 24;
    // The cursor is never hidden, because after SIGKILL nothing could show it again.
    const update = createLogUpdate(stderr, { showCursor: true });
    let frame: string | undefined;
    const timer = setInterval(() => {
      frame = draw(stderr);
      if (frame !== undefined) update(frame);
    }, FRAME_MS).unref();
    wrapMessages((write) => {
      update.clear();
      write();
      if (frame !== undefined) update(frame);
    });
    unpin = () => {
      clearInterval(timer);
      wrapMessages((write) => write());
      update.clear();
    };
  });
  return () => {
    wanted = false;
    unpin();
  };
}
