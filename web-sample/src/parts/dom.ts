export function find<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Strings become text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function seconds(millis: number): string {
  return `${(millis / 1000).toFixed(1)} s`;
}

/** What each colour stands for. */
export function key(colours: [name: string, colour: string][]): HTMLElement {
  const swatches = colours.map(([name, colour]) => {
    const swatch = make("span", "", name);
    swatch.style.setProperty("--swatch", colour);
    return swatch;
  });
  return make("p", "key", ...swatches);
}
