// Runs inside the page: when things happened there, by its own clock.

export interface Probe {
  /** When the user last picked a file or pressed a key. */
  actedAt: number;
  /** When the page's measure `name` next ends. */
  nextMeasure(name: string): Promise<number>;
  /** Clicks a button as soon as it is there. A search from outside the page would take longer than the job. */
  press(name: string): Promise<void>;
  /** When the page next hands the browser a file to save. */
  nextDownload(): Promise<number>;
  /** Waits until the engine has been left with nothing to do. */
  idle(): Promise<void>;
  /** When `region` last changed, once the engine is idle. */
  settled(region: string): Promise<number>;
}

declare global {
  var probe: Probe;
}

/** Sent to the page as text, so it refers to nothing outside itself. */
export function installProbe(): void {
  // Longer than the pause after which the page asks its less urgent questions.
  const QUIET_MS = 400;
  const changedAt = new Map<string | null, number>();
  const onChange: ((value?: undefined) => void)[] = [];
  let [unanswered, busyAt] = [0, 0];

  globalThis.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      unanswered = 0;
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") unanswered--;
        busyAt = performance.now();
      });
    }

    override postMessage(request: object): void {
      if ("ask" in request) unanswered++;
      super.postMessage(request);
    }
  };

  new MutationObserver((records) => {
    for (const { target } of records) {
      const section = (target instanceof Element ? target : target.parentElement)?.closest(
        "section[aria-label]",
      );
      changedAt.set(section?.ariaLabel ?? null, performance.now());
    }
    for (const changed of onChange.splice(0)) changed();
  }).observe(document, { subtree: true, childList: true, characterData: true });

  for (const type of ["change", "keydown"]) {
    addEventListener(type, (event) => Object.assign(probe, { actedAt: event.timeStamp }), true);
  }

  globalThis.probe = {
    actedAt: 0,
    nextMeasure: (name) =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`the page never measured ${name}`)), 60_000);
        new PerformanceObserver((entries, observer) => {
          for (const entry of entries.getEntriesByName(name)) {
            observer.disconnect();
            clearTimeout(timer);
            resolve(entry.startTime + entry.duration);
          }
        }).observe({ type: "measure" });
      }),
    async press(name) {
      const find = (): HTMLElement | undefined =>
        [...document.querySelectorAll("button")].find((button) => button.textContent === name);
      while (!find()) {
        await new Promise((changed) => onChange.push(changed));
      }
      find()?.click();
    },
    nextDownload: () =>
      new Promise((resolve) => {
        const click = HTMLAnchorElement.prototype.click;
        HTMLAnchorElement.prototype.click = function (): void {
          click.call(this);
          resolve(performance.now());
        };
      }),
    async idle() {
      do await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
      while (unanswered > 0 || performance.now() - busyAt < QUIET_MS);
    },
    async settled(region) {
      await probe.idle();
      const at = changedAt.get(region) ?? 0;
      if (at < probe.actedAt) throw new Error(`${region} never changed`);
      return at;
    },
  };
}
