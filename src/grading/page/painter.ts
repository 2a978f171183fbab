import type { Chart, Section } from "../../report/blocks.js";
import { blockHtml, drawCharts, foldedContent } from "../../report/html-blocks.js";
import { sectionById } from "./dom.js";

/** Drawing a chart takes several frames, so it waits until the slider rests. */
const REST_MILLISECONDS = 200;

/** Puts sections on the page: text at once, and charts soon after, dimmed until then. */
export class Painter {
  private readonly painted = new Map<string, string>();
  private readonly waiting = new Map<string, Section>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly afterCharts: () => void) {}

  /** Takes note of sections that the page already shows. */
  adopt(sections: readonly Section[]): void {
    for (const section of sections) this.painted.set(section.id, JSON.stringify(section));
  }

  paint(sections: readonly Section[]): void {
    for (const section of sections) {
      const [target, content] = [sectionById(section.id), JSON.stringify(section)];
      if (!target || this.painted.get(section.id) === content) continue;
      this.painted.set(section.id, content);
      const old = [...target.querySelectorAll(".drawing")];
      const wasOpen = target.querySelector("details")?.open ?? false;
      target.innerHTML = foldedContent(section);
      target.querySelector("details")?.toggleAttribute("open", wasOpen);
      const frames = target.querySelectorAll(".drawing");
      for (const [index, frame] of frames.entries()) frame.append(...(old[index]?.childNodes ?? []));
      target.ariaBusy = String(frames.length > 0);
      if (frames.length > 0) this.waiting.set(section.id, section);
      else this.waiting.delete(section.id);
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.finish(), REST_MILLISECONDS);
  }

  /** Draws the charts that are waiting. */
  async finish(): Promise<void> {
    for (const section of [...this.waiting.values()]) {
      const drawings = await drawCharts(section);
      const target = sectionById(section.id);
      if (!target || this.waiting.get(section.id) !== section) continue;
      this.waiting.delete(section.id);
      const drawn = section.blocks.filter(({ kind }) => kind === "charts").map((block) => blockHtml(block, drawings));
      for (const [index, frame] of target.querySelectorAll(".charts").entries()) frame.outerHTML = drawn[index] ?? "";
      target.ariaBusy = "false";
    }
    this.afterCharts();
  }
}

function offsetOf(line: Element | undefined): number {
  return Number(/translate\(([-\d.]+)/.exec(line?.getAttribute("transform") ?? "")?.[1]);
}

/** A curve's marker layer has three lines: two unseen at the ends of its axis, which give the scale, then the marker. */
export function moveMarkers(cutoffOf: (slice: string | null) => unknown): void {
  for (const figure of document.querySelectorAll<HTMLElement>("figure[data-marker]")) {
    const { slice, from } = JSON.parse(figure.dataset.marker as string) as NonNullable<Chart["marker"]>;
    const cutoff = cutoffOf(slice);
    for (const layer of figure.querySelectorAll(".marker_marks")) {
      const [start, end, marker] = layer.children;
      const share = Math.max(0, (Number(cutoff) - from) / (1 - from));
      const offset = offsetOf(start) + share * (offsetOf(end) - offsetOf(start));
      marker?.setAttribute("opacity", typeof cutoff === "number" ? "1" : "0");
      if (typeof cutoff === "number") marker?.setAttribute("transform", `translate(${offset},0)`);
    }
  }
}
