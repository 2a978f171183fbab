import { button, choice, element } from "./dom.js";

/** A closed list changes at every arrow key, so a slice is picked only by Enter or the button. */
export function slicePicker(onPick: (name: string) => void): {
  field: HTMLElement;
  offer(names: readonly string[]): void;
} {
  const { field: list, select } = choice("Add a slider for", []);
  const pick = (): void => onPick(select.value);
  select.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    pick();
  });
  const field = element("div", { className: "picker" }, list, button("Add", pick));
  return {
    field,
    offer(names) {
      select.replaceChildren(...names.map((name) => element("option", { value: name }, name)));
      field.hidden = names.length === 0;
    },
  };
}
