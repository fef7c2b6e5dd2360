import type { Crossing } from "../bake/records";

const rounded = (value: number, digits: number) =>
  value.toLocaleString("en", {
    maximumSignificantDigits: Math.max(digits, Math.trunc(Math.abs(value)).toString().length),
  });

/** A number to about three figures, with its unit. */
export const amount = (value: number, unit: string, digits = 3) => `${rounded(value, digits)}\u00a0${unit}`;

export const metres = (value: number) => (Math.abs(value) < 1000 ? amount(value, "m") : amount(value / 1000, "km"));

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The largest of 1, 2, 5, 10, 20… that is not over a value. */
export function roundStep(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((factor) => factor * power <= value) ?? 1);
}

/** What it is, and its sizes. */
export function crossingWords({ road, water, kind, span, deck, clearance }: Crossing): [string, string] {
  const over = clearance < 0 && kind === "ford" ? `${metres(-clearance)} deep` : `clearance ${metres(clearance)}`;
  return [
    `${road} crosses ${water ?? "the sea"} by a ${kind}`,
    `Span ${metres(span)}, deck at ${amount(deck, "m", 4)}, ${over}`,
  ];
}

/** A rise of the flood, rounded up to the slider's step so that the slider at this value has reached it. */
export const riseWords = (rise: number) => `${(Math.ceil(100 * rise) / 100).toFixed(2)}\u00a0m`;
