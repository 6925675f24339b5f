// The page's WebAssembly, which Trunk writes beside the bundles.

export default function init(): Promise<unknown>;

export class Mounted {
  setTheme(theme: string): void;
  unmount(): void;
}

export function mount(container: HTMLElement, options: unknown): Mounted;
