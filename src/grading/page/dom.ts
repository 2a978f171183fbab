import { type Maybe, present } from "../../base/words.js";

type Tags = HTMLElementTagNameMap;

/** Children that are strings become text nodes, so a user's text stays text. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]>,
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function sectionById(id: string): HTMLElement | null {
  return document.querySelector(`section[data-id="${id}"]`);
}

export function button(label: string, onclick: () => unknown): HTMLElement {
  return element("button", { type: "button", onclick }, label);
}

export function toolbar(...children: Maybe<Node>[]): HTMLElement {
  return element("div", { className: "toolbar" }, ...present(children));
}

export function choice(
  label: string,
  options: readonly (readonly [value: string, text: string])[],
): { field: HTMLElement; select: HTMLSelectElement } {
  const select = element("select", {}, ...options.map(([value, text]) => element("option", { value }, text)));
  return { field: element("label", {}, label, select), select };
}

export function download(name: string, type: string, content: string): void {
  const link = element("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The answer stands above the sliders, and they must not jump under the pointer when its length changes. */
export function keepInPlace(target: HTMLElement, isDragged: boolean, repaint: () => void): void {
  const measureBottom = (): number => target.getBoundingClientRect().bottom;
  const before = measureBottom();
  const measureShift = (): number => measureBottom() - before;
  repaint();
  target.style.paddingTop = "0";
  scrollBy(0, measureShift());
  // At the top of the page there is nothing to scroll back.
  if (isDragged) target.style.paddingTop = `${Math.max(0, -measureShift())}px`;
}
