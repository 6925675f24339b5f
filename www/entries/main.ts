import { mount } from "../app.ts";
import { keepOffline } from "../offline/register.ts";

keepOffline();

const container = document.querySelector<HTMLElement>("#opdoc");
if (container) {
  // A share link in someone's frame is an embedded example, not the reader's own playground.
  const isFramed = self !== top && location.hash.startsWith("#v");
  mount(container, isFramed ? { embedded: true, link: location.hash, height: "100dvh" } : {}).catch(
    (error: unknown) => {
      container.textContent = `The playground could not start (${error}). Reload the page to try again.`;
    },
  );
}
