// The script of a report that re-cuts itself. The build bundles it with the library code that it calls.

import { listMembers } from "../bar/recut.js";
import { button, choice, element, keepInPlace, sectionById, toolbar } from "./dom.js";
import { filterBar } from "./filters.js";
import { forwardingControls } from "./forwarding.js";
import { LiveView } from "./live-view.js";
import { moveMarkers, Painter } from "./painter.js";
import type { Changes, Control, Cut, PageData, Panel } from "./panel.js";
import { type Filter, listRows, NO_FILTER } from "./row-list.js";
import { applyChange, readSetting, writeSetting } from "./setting.js";
import { slicePicker } from "./slice-picker.js";
import { type Slider, sliderFor } from "./sliders.js";

const PAUSE_MILLISECONDS = 50;

const page = JSON.parse(document.getElementById("recut-data")?.textContent ?? "") as PageData;
/** Set where this file was saved from a browser, with a reader's setting. */
const savedSetting = document.body.dataset.setting;
const [controls, filters] = [element("div", { className: "controls" }), element("div", { className: "controls" })];
const copied = element("span", { role: "status" });
const sliderRows = element("div", {});
const otherSlices = slicePicker(pickSlice);
const panelPicker = choice(
  page.layout === "choose" ? "Cheap judge" : "Comparison",
  page.panels.map(({ name }, index) => [String(index), name]),
);

const lead = page.panels[page.lead] as Panel;
let live = new LiveView(page, lead);
let changes: Changes = {};
let cut: Cut = live.cutAt(changes);
let filter: Filter = NO_FILTER;
const sliders = new Map<string, Slider>();
let detailsTimer: ReturnType<typeof setTimeout> | undefined;
const painter = new Painter(showMarkers);

function showMarkers(): void {
  moveMarkers((slice) => live.sharedCutoff(cut.cutoffs, listMembers(live.slices, slice)));
}

function showDetails(): void {
  painter.paint(live.detailsAt(cut, filter));
}

/** While a slider is dragged only the headlines keep pace with it. The long tables below follow when it pauses. */
function redraw(isDragged: boolean = false): void {
  cut = live.cutAt(changes);
  copied.textContent = "";
  painter.paint(live.headlinesAt(cut, [...sliders.keys()]));
  clearTimeout(detailsTimer);
  if (isDragged) detailsTimer = setTimeout(showDetails, PAUSE_MILLISECONDS);
  else showDetails();
  for (const slider of sliders.values()) slider.show(cut);
  showMarkers();
}

function storeSetting(): void {
  const setting = writeSetting(page, { panel: live.panel, changes });
  document.body.dataset.setting = setting;
  try {
    // With an empty fragment, a saved page would open at the setting that it was saved with.
    history.replaceState(null, "", `#${setting || (savedSetting ? "own" : "")}`);
  } catch {
    // Safari refuses a burst of these, as do some mail viewers. The next one may go through.
  }
}

function change(next: Changes, isDragged: boolean = false): void {
  changes = next;
  keepInPlace(controls, isDragged, () => redraw(isDragged));
  storeSetting();
}

function addSlider(control: Control): void {
  let beforeNever: { changes: Changes; after: Changes } | undefined;
  const slider: Slider = sliderFor(live, control, (given, isDragged) => {
    if (given === "back" && beforeNever?.after === changes) return change(beforeNever.changes);
    const cutoff = given === "back" ? slider.last() : given;
    const after = applyChange({ panel: live.panel, changes }, control, cutoff);
    beforeNever = cutoff === "never" ? { changes, after } : undefined;
    change(after, isDragged);
  });
  sliders.set(control.name, slider);
  sliderRows.append(slider.row);
}

function offerOtherSlices(): void {
  otherSlices.offer(live.panel.controls.map(({ name }) => name).filter((name) => !sliders.has(name)));
}

function pickSlice(name: string): void {
  addSlider(live.panel.controls.find((control) => control.name === name) as Control);
  offerOtherSlices();
  redraw();
  sliders.get(name)?.row.querySelector("input")?.focus();
}

function applyFilter(next: Filter): void {
  filter = next;
  showDetails();
}

function open(panel: Panel, changed: readonly string[] = []): void {
  if (panel !== live.panel) {
    // A study keeps some sections for each comparison, and these go back to its own cutoffs.
    painter.paint(live.detailsAt(live.cutAt({}), NO_FILTER));
    live = new LiveView(page, panel);
    painter.paint([live.curvesSection()]);
  }
  sliders.clear();
  sliderRows.replaceChildren();
  for (const control of panel.controls) if (control.isShown || changed.includes(control.name)) addSlider(control);
  offerOtherSlices();
  panelPicker.select.value = String(page.panels.indexOf(panel));
  filter = NO_FILTER;
  const bar = filterBar(panel, applyFilter, () => [listRows(panel, cut, filter), cut.comparison.overall.differing]);
  filters.replaceChildren(bar);
}

function reset(): void {
  if (live.panel !== lead) open(lead);
  change({});
}

function restoreSetting(): void {
  const setting = readSetting(page, location.hash.slice(1) || (savedSetting ?? ""));
  open(setting.panel, Object.keys(setting.changes));
  changes = setting.changes;
  redraw();
  if (location.hash || savedSetting) storeSetting();
}

panelPicker.select.addEventListener("change", () => {
  open(page.panels[panelPicker.select.selectedIndex] as Panel);
  change({});
});

// A browser's own "Save page" keeps the controls, but not what they do.
for (const dead of document.querySelectorAll(".controls")) dead.remove();
if (page.panels.length > 1) controls.append(toolbar(panelPicker.field));
controls.append(sliderRows, toolbar(otherSlices.field, button("Reset", reset), ...forwardingControls(painter, copied)));
sectionById("controls")?.append(controls);
sectionById("filters")?.querySelector("details")?.append(filters);
sectionById("answer")?.setAttribute("aria-live", "polite");

if (savedSetting === undefined) painter.adopt(live.sectionsAt(cut));
else if (page.panels.length > 1) painter.paint([live.curvesSection()]);
restoreSetting();
addEventListener("hashchange", restoreSetting);
