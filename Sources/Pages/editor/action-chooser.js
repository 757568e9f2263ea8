// The page of a form on which an action is looked up.
import { element, setChildren } from "../shared/dom.js";
import { button, textInput } from "./forms.js";
import { search } from "./search.js";

/** @typedef {import("./catalogue.js").Entry} Entry */

/**
 * @param {import("./forms.js").Form} form
 * @param {object} question
 * @param {Entry[]} question.entries
 * @param {(action: string) => boolean} question.fits
 * @param {(chosen: Entry) => void} question.onChosen
 * @param {() => void} [question.onRemoved] If there may be none.
 */
export function chooseAction(form, { entries, fits, onChosen, onRemoved }) {
  const hint = "Search: w, left click, ctrl+z";
  const query = textInput("", { "aria-label": "Search actions", placeholder: hint, enterkeyhint: "done" });
  const list = element("div", { class: "found", role: "group", "aria-label": "Actions" });
  const header = element("header", {}, button("‹", () => leave(), { "aria-label": "Back to the form" }), query);
  const leave = form.showPage(element("div", { class: "chooser" }, header, list));
  const finish = (/** @type {() => void} */ work) => {
    leave();
    work();
  };
  if (onRemoved) header.append(button("Remove", () => finish(onRemoved), { class: "danger" }));

  const find = () => search(entries, query.value).filter(({ action }) => fits(action));
  const draw = () => {
    const [found, isBrowsing] = [find(), query.value.trim() === ""];
    const rows = found.flatMap((each, index) => {
      const row = button("", () => finish(() => onChosen(each)), { value: each.action });
      row.append(element("b", {}, each.title), element("small", {}, each.action));
      const startsGroup = isBrowsing && (index === 0 || found[index - 1].group !== each.group);
      return startsGroup ? [element("h3", {}, each.group || ""), row] : [row];
    });
    setChildren(list, rows.length > 0 ? rows : [element("p", {}, "Nothing that fits here has that name.")]);
    list.scrollTop = 0;
  };
  query.addEventListener("input", draw);
  query.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const [best] = find();
    if (best && query.value.trim() !== "") finish(() => onChosen(best));
  });
  draw();
  // On a phone, the keyboard would hide the list unasked.
  if (matchMedia("(pointer: fine)").matches) query.focus();
}
