import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** What the page shows. Without `at` it shows the log's end, and `task` is empty for the run as a whole. */
export interface PageLocation {
  run?: string;
  task?: string;
  at?: number;
}

function readAddress(): PageLocation {
  const fields = new URLSearchParams(location.hash.slice(1));
  const at = Math.floor(Number(fields.get("at")));
  return { run: fields.get("run") ?? undefined, task: fields.get("task") ?? undefined, at: at >= 1 ? at : undefined };
}

function formatAddress(view: PageLocation): string {
  const fields = Object.entries(view).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return `#${new URLSearchParams(fields).toString()}`;
}

/** Changes what the page shows. With `quietly`, the browser's Back button passes over the change. */
export type Go = (change: PageLocation, quietly?: boolean) => void;

/** Keeps the page's location in the address, so that a reload returns to it and Back leaves it. */
export function usePageLocation(): [PageLocation, Go] {
  const [view, setView] = useState(readAddress);
  const latest = useRef({ view, timer: 0 }).current;
  const show = (next: PageLocation): void => {
    clearTimeout(latest.timer);
    setView((latest.view = next));
  };
  useEffect(() => {
    const read = (): void => show(readAddress());
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  const go: Go = (change, quietly) => {
    const [from, to] = [formatAddress(latest.view), formatAddress({ ...latest.view, ...change })];
    if (from === to) return;
    show({ ...latest.view, ...change });
    if (quietly) {
      // Browsers refuse to rewrite the address as fast as a slider moves.
      latest.timer = window.setTimeout(() => history.replaceState(null, "", to), 200);
    } else {
      history.replaceState(null, "", from);
      history.pushState(null, "", to);
    }
  };
  return [view, go];
}

/** Returns the current time, and keeps updating it while `ticking` is true. */
export function useNow(ticking: boolean): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => tick((ticks) => ticks + 1), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function useWidth(): [{ current: HTMLDivElement | null }, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(800);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth || 800);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

/** Registers keyboard shortcuts, which work everywhere except in a text field. */
export function useKeys(keys: Record<string, () => void>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const typing =
        event.target instanceof Element && event.target.matches("textarea, select, input:not([type=range])");
      const act = latest.current[event.key];
      if (!act || typing || event.metaKey || (event.ctrlKey && !event.altKey)) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
