import { mount } from "../app.ts";
import { keepOffline } from "../offline/register.ts";

keepOffline();

const container = document.querySelector<HTMLElement>("#opdoc");
if (container) {
  mount(container, {}).catch((error: unknown) => {
    container.textContent = `The playground could not start (${error}). Reload the page to try again.`;
  });
}
