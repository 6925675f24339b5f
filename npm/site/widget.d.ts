// Importing "opdoc/widget" defines the <opdoc-playground> element.

declare global {
  interface HTMLElementTagNameMap {
    "opdoc-playground": HTMLElement;
  }
}

export {};
