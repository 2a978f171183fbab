import { note, type Section, section, type View } from "../../report/blocks.js";
import { LiveView } from "./live-view.js";
import type { PageData, Panel } from "./panel.js";

/** A report's view with its live parts as they open, and places for the controls. */
export function buildPageView(view: View, page: PageData): View {
  const live = new LiveView(page, page.panels[page.lead] as Panel);
  const parts = new Map(live.sectionsAt(live.cutAt({})).map((part) => [part.id, part]));
  const pickLive = (id: string): Section => parts.get(id) as Section;
  const ownCurves = view.sections.find(({ id }) => id === "curves");
  const recut = [
    { ...section("controls", "Try other cutoffs"), isOpen: true },
    pickLive("recut"),
    ownCurves ? { ...ownCurves, title: null } : live.curvesSection(),
    pickLive("own-answer"),
  ];
  const rowList = [
    section("filters", "Disagreeing rows", [note("The list follows the sliders.")]),
    pickLive("disagreements"),
  ];
  const sections = view.sections.flatMap((own) => {
    if (own.id === "curves" || own.id === "disagreements") return [];
    if (own.id === "figures") return [pickLive("figures"), ...recut];
    if (own.id === "method") return [...rowList, own];
    // A live section that is empty now, such as the warnings, needs its place all the same.
    return parts.get(own.id) ?? (own.blocks.length > 0 ? own : []);
  });
  return { ...view, sections };
}
