import type { Cutoff } from "../../base/cutoff.js";
import { REST } from "../../base/options.js";
import { sentences } from "../../base/words.js";
import { cutoffText } from "../../report/numbers.js";
import { ALL_ROWS } from "../blocks/slices.js";
import { element } from "./dom.js";
import type { LiveView } from "./live-view.js";
import type { Control, Cut, Panel } from "./panel.js";

/** A typed cutoff as the page can show it: within the control's range and, on a grid, moved up to the next stop. */
export function allowedCutoff({ stops, isExactEverywhere }: Panel, { lowest }: Control, typed: number): number {
  const cutoff = Math.min(1, Math.max(lowest, typed));
  return isExactEverywhere ? cutoff : (stops.find((stop) => stop >= cutoff) ?? 1);
}

/** Where a slider starts from when its slice has no cutoff. */
const USUAL_CUTOFF = 0.95;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export interface Slider {
  readonly row: HTMLElement;
  /** The last cutoff that its slice had, or else a usual one. */
  last(): number;
  show(cut: Cut): void;
}

export function sliderFor(
  live: LiveView,
  control: Control,
  onChange: (cutoff: Cutoff | "back", isDragged?: boolean) => void,
): Slider {
  const { panel, marked } = live;
  const name = control.name === REST ? ALL_ROWS : control.name;
  const stops = panel.stops.filter((stop) => stop >= control.lowest);
  const min = Math.min(...panel.controls.map(({ lowest }) => lowest), 0.9);
  const ariaLabel = `Cutoff for ${name}`;
  const range = element("input", { type: "range", min: String(min), max: "1", step: "any", ariaLabel });
  const box = element("input", {
    type: "number",
    min: "0",
    max: "1",
    step: "0.01",
    ariaLabel: `${ariaLabel}, as a number`,
  });
  const never = element("input", { type: "checkbox", ariaLabel: `Never: send all of ${name} to the trusted judge` });
  const hint = element("span", { className: "hint", role: "status" });
  const flag = element("small", {});
  let current = allowedCutoff(panel, control, USUAL_CUTOFF);
  /** As the box shows it: empty unless the slice has one number. */
  let inForce = "";

  range.addEventListener("input", () => {
    const gap = (stop: number): number => Math.abs(stop - range.valueAsNumber);
    const nearest = stops.reduce((best, stop) => (gap(stop) < gap(best) ? stop : best));
    onChange(nearest, true);
  });
  range.addEventListener("keydown", (event) => {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    onChange((step > 0 ? stops.find((stop) => stop > current) : stops.findLast((stop) => stop < current)) ?? current);
  });
  // Only a fraction applies as it is typed: "0." may go on to "0.97", and "1" to "100".
  box.addEventListener("input", () => {
    const isAllowed = allowedCutoff(panel, control, box.valueAsNumber) === box.valueAsNumber;
    if (isAllowed && /^0?\.\d*[1-9]0*$/.test(box.value)) onChange(box.valueAsNumber);
    else hint.textContent = "Not applied yet: press Enter.";
  });
  box.addEventListener("change", () => {
    const typed = box.valueAsNumber;
    if (!(typed >= 0 && typed <= 1)) {
      box.value = inForce;
      hint.textContent = "Not applied: a cutoff is a number from 0 to 1, such as 0.95 for 95%.";
      return;
    }
    const cutoff = allowedCutoff(panel, control, typed);
    onChange(cutoff);
    box.value = inForce;
    const why = typed < control.lowest ? "the loosest that these rows allow" : "the next step of the grid";
    hint.textContent = cutoff === typed ? "" : `Moved to ${cutoffText(cutoff)}, ${why}.`;
  });
  never.addEventListener("change", () => onChange(never.checked ? "never" : "back"));

  const track = element("div", { className: "track" }, range);
  const own = live.sharedCutoff(marked, control.members);
  if (typeof own === "number") {
    const kind = panel.bar ? (panel.bar.standing === "unregistered" ? "bar" : panel.bar.standing) : "report";
    const mark = element("span", { className: "mark" }, `${kind} ${cutoffText(own)}`);
    mark.style.setProperty("--at", String(Math.max(0, (own - min) / (1 - min))));
    track.append(mark);
  }
  const parts = [element("span", {}, name, flag), track, box, element("label", {}, never, "never"), hint];
  return {
    row: element("div", { className: "slider" }, ...parts),
    last: () => current,
    show({ cutoffs, breaches }) {
      const cutoff = live.sharedCutoff(cutoffs, control.members);
      const isNumber = typeof cutoff === "number";
      const numbers = control.members.flatMap((member) => cutoffs.get(member) ?? []).filter((own) => own !== "never");
      if (numbers.length > 0) current = Math.max(...numbers);
      hint.textContent = "";
      box.placeholder = cutoff === undefined ? "varies" : String(cutoff ?? "none");
      inForce = isNumber ? cutoffText(cutoff) : "";
      if (box.valueAsNumber !== cutoff) box.value = inForce;
      flag.textContent = breaches?.slices.includes(control.name === REST ? null : control.name) ? breaches.words : "";
      flag.className = breaches?.isFailure ? "bad" : "unsure";
      range.value = String(cutoff === "never" ? 1 : current);
      range.ariaValueText = sentences(inForce || box.placeholder, flag.textContent);
      range.classList.toggle("idle", !isNumber);
      never.checked = cutoff === "never";
    },
  };
}
