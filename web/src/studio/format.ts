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
