import type { Maybe } from "../../base/words.js";
import { button, download } from "./dom.js";
import type { Painter } from "./painter.js";

/** The page as it stands, so that it shows the setting with scripts off too. Its script builds the controls again. */
function copyPage(): string {
  const copy = document.documentElement.cloneNode(true) as HTMLElement;
  for (const control of copy.querySelectorAll(".controls")) control.remove();
  return `<!doctype html>\n${copy.outerHTML}`;
}

function nameCopy(): string {
  const own = /([^/]+?)(-recut)?\.html?$/i.exec(location.pathname)?.[1] ?? "report";
  return `${decodeURIComponent(own)}-recut.html`;
}

async function copyLink(): Promise<string> {
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    return `The browser would not copy it. The link is ${location.href}`;
  }
  return location.protocol === "file:"
    ? "Copied. It works only where this file is: to send the report to someone, save it with this setting."
    : "Copied.";
}

/** `status` says what became of the link. */
export function forwardingControls(painter: Painter, status: HTMLElement): Maybe<HTMLElement>[] {
  const save = async (): Promise<void> => {
    await painter.finish();
    download(nameCopy(), "text/html", copyPage());
  };
  const copy = async (): Promise<void> => {
    status.textContent = await copyLink();
  };
  // A page inside a notebook has no address.
  const hasAddress = ["file:", "http:", "https:"].includes(location.protocol);
  return [button("Save with this setting", save), hasAddress && button("Copy link", copy), status];
}
