import { type Message, render } from "../base/message.js";
import { isolateRightToLeft } from "./right-to-left.js";

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

export function escapeHtml(text: string): string {
  return text
    .replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character)
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** For an element's content. A span, and not `bdi`, since a notebook's export prints that tag as text. */
export function textHtml(text: string): string {
  return isolateRightToLeft(escapeHtml(text), '<span dir="rtl">', "</span>");
}

export function proseHtml(message: Message): string {
  return render(message, textHtml, (code) => `<code>${textHtml(code)}</code>`);
}

export function classes(...names: (string | false | undefined)[]): string {
  const list = names.filter(Boolean).join(" ");
  return list ? ` class="${list}"` : "";
}
