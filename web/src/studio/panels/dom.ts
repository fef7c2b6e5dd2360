import { type Signal, watch } from "../signal";

export type Child = Node | string | false | undefined | null;
type Tags = HTMLElementTagNameMap;

/** An element. Strings become text nodes, so no name can be taken for markup. */
export function el<K extends keyof Tags>(
  tag: K,
  properties: string | Partial<Omit<Tags[K], "innerHTML" | "outerHTML">> = {},
  ...children: Child[]
): Tags[K] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** Refills an element only when `key` differs, so that a button is not replaced between its press and its release. */
export function refiller(element: Element): (key: unknown, children: () => Child[]) => void {
  let shown: string | undefined;
  return (key, children) => {
    const next = JSON.stringify([key]);
    if (next !== shown) fill(element, ...children());
    shown = next;
  };
}

/** Strokes on a square of 24. */
const icons = {
  logo: "M12 3c4 5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 8 12 3zM8 15c1.5-1.5 2.5 1.5 4 0s2.5 1.5 4 0",
  select: "M6 4l12 8-5.5 1.5L10 19z",
  river: "M4 20c8 0 1-8 8-8s0-8 8-8",
  stream: "M4 20c8 0 1-8 8-8s0-8 8-8",
  pin: "M12 21v-9M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  lake: "M3 7c2 1 2 11 9 11s7-10 9-11M6 11c2-1.5 4 1.5 6 0s4 1.5 6 0",
  spring: "M12 19V9c0-5-6-5-6 0M12 9c0-5 6-5 6 0M6 19h12",
  protect: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
  road: "M9 4L5 20M15 4l4 16M12 5v2M12 11v2M12 17v3",
  place: "M7 21V4h11l-3 4 3 4H7",
  bed: "M3 10h4c2 0 1 9 5 9s3-9 5-9h4M12 3v9M9.5 9.5L12 12l2.5-2.5",
  hill: "M2 19l7-12 4 6 3-4 6 10z",
  patch: "M4 8l12-4 4 12-12 4zM8 14l3-4 2 3 3-2",
  hex: "M12 3l8 4.5v9L12 21l-8-4.5v-9z",
  crossing: "M2 8h20M4 8v10M20 8v10M4 18c2-9 14-9 16 0",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h2",
  north: "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zM12 5l3 7-3 7-3-7zM11 11l1-3 1 3z",
  whole: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  charts: "M4 4v16h16M7 8c5 0 4 8 12 8",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.1",
};

export function icon(name: keyof typeof icons): SVGElement {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", icons[name]);
  svg.append(path);
  return svg;
}

export function button(label: Child | Child[], onclick: () => void, more: Partial<HTMLButtonElement> = {}) {
  return el("button", { type: "button", onclick, ...more }, ...[label].flat());
}

export function iconButton(name: keyof typeof icons, label: string, onclick: () => void) {
  return button(icon(name), onclick, { className: "quiet", title: label, ariaLabel: label });
}

/** Buttons of which one is down. */
export function choice<T>(signal: Signal<T>, options: [value: T, label: string, key: string][]): HTMLElement {
  const buttons = options.map(([value, label, key]) => {
    const choose = () => {
      signal.value = value;
    };
    const option = button(label, choose, { title: `${label} (${key})` });
    watch([signal], () => {
      option.ariaPressed = String(signal.value === value);
    });
    return option;
  });
  return el("div", { className: "choice", role: "group" }, ...buttons);
}
