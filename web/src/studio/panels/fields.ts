import { newGesture } from "../link/editor";
import { button, el } from "./dom";

/** A control that shows a value of the recipe. `refresh` reads that value again. */
export interface Field {
  element: HTMLElement;
  refresh(): void;
}

export interface NumberOptions {
  label: string;
  unit: string;
  /** The slider's ends. Values beyond them can be typed. */
  range(): [number, number];
  logarithmic?: boolean;
  whole?: boolean;
  /** What the recipe says, if anything. */
  read(): number | undefined;
  /** What holds where the recipe says nothing. With this, the field can be reset. */
  otherwise?(): number | undefined;
  write(value: number | undefined, gesture?: string): void;
}

const notches = 500;

/** A slider, and a box to type in. */
export function numberField({ label, unit, range, logarithmic, whole, read, otherwise, write }: NumberOptions): Field {
  const [warp, unwarp] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const slider = el("input", { type: "range", min: "0", max: String(notches), ariaLabel: `${label} slider` });
  const box = el("input", { type: "number", step: "any", ariaLabel: label });
  const reset = button("reset", () => write(undefined), { className: "link", title: "Go back to the automatic value" });
  let gesture: string | undefined;
  let typed = false;

  const refresh = () => {
    const [stated, usual] = [read(), otherwise?.()];
    const [low, high] = range().map((end) => warp(end));
    if (!typed) box.value = String(stated ?? "");
    box.placeholder = usual === undefined ? "auto" : String(Number(usual.toFixed(2)));
    if (!gesture) slider.value = String((notches * (warp(stated ?? usual ?? range()[0]) - low)) / (high - low));
    slider.classList.toggle("automatic", stated === undefined);
    reset.hidden = stated === undefined || !otherwise;
  };
  slider.oninput = () => {
    const [low, high] = range().map((end) => warp(end));
    const value = unwarp(low + ((high - low) * slider.valueAsNumber) / notches);
    gesture ??= newGesture();
    write(Number(logarithmic ? value.toPrecision(2) : value.toFixed(whole || high - low > 100 ? 0 : 2)), gesture);
  };
  slider.onchange = () => {
    gesture = undefined;
  };
  box.oninput = () => {
    typed = true;
  };
  box.onchange = box.onblur = () => {
    if (!typed) return;
    typed = false;
    if (box.value !== "") write(box.valueAsNumber);
    else if (otherwise) write(undefined);
    refresh();
  };
  return {
    element: el("div", "field", el("span", "label", label, reset), box, el("span", "unit", unit), slider),
    refresh,
  };
}

export function nameField(read: () => string, write: (name: string) => void): Field {
  const box = el("input", {
    type: "text",
    className: "name",
    ariaLabel: "Name",
    placeholder: "Name",
    spellcheck: false,
  });
  let typed = false;
  const refresh = () => {
    if (!typed) box.value = read();
  };
  box.oninput = () => {
    typed = true;
  };
  box.onblur = () => {
    const name = box.value.trim();
    if (typed && name && name !== read()) write(name);
    typed = false;
    refresh();
  };
  box.onkeydown = ({ key }) => {
    if (key === "Escape") typed = false;
    if (key === "Enter" || key === "Escape") box.blur();
  };
  return { element: box, refresh };
}

export function switchField(label: string, read: () => boolean, write: (on: boolean) => void): Field {
  const box = el("input", { type: "checkbox", onchange: () => write(box.checked) });
  const refresh = () => {
    box.checked = read();
  };
  return { element: el("label", "switch", label, box), refresh };
}

export function optionField(
  label: string,
  options: string[],
  read: () => string,
  write: (option: string) => void,
): Field {
  const buttons = options.map((option) => button(option, () => write(option)));
  const refresh = () => {
    for (const [at, option] of options.entries()) buttons[at].ariaPressed = String(option === read());
  };
  return { element: el("div", "options", label, el("div", "choice", ...buttons)), refresh };
}

export function shownIf(holds: () => boolean, { element, refresh }: Field): Field {
  const refreshed = () => {
    element.hidden = !holds();
    refresh();
  };
  return { element, refresh: refreshed };
}

export function noteField(read: () => string): Field {
  const element = el("p", "note");
  const refresh = () => {
    element.textContent = read();
    element.hidden = !element.textContent;
  };
  return { element, refresh };
}

export function actionField(label: string, run: () => void, shown = () => true, className = "danger"): Field {
  const element = button(label, run, { className });
  const refresh = () => {
    element.hidden = !shown();
  };
  return { element, refresh };
}
