// Starts the service worker that keeps the site for use offline.

const LATEST_START_MS = 10_000;

export function keepOffline(): void {
  // An embedded playground stores nothing, and plain HTTP has no service workers.
  if (self !== top || !("serviceWorker" in navigator)) return;
  // Storing the whole site waits for the first preview, so as not to slow it.
  new Promise((resolve) => {
    setTimeout(resolve, LATEST_START_MS);
    const observer = new PerformanceObserver((entries) => {
      if (entries.getEntriesByName("opdoc:first-preview").length > 0) resolve(observer.disconnect());
    });
    observer.observe({ type: "measure", buffered: true });
  })
    .then(() => navigator.serviceWorker.register("service-worker.js"))
    .then(() => navigator.serviceWorker.ready)
    .then((registration) => {
      // Browsers look for a new release only on navigation, and people keep this tab open for days.
      document.addEventListener("visibilitychange", () => registration.update().catch(ignore));
    })
    .catch(ignore);
}

/** With storage disabled or no network, the playground works as it is. */
function ignore(): void {}
