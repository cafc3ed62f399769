// Numbers as the page writes them.

const whole = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const share = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });

export const count = (value: number): string => whole.format(value);
export const short = (value: number): string => compact.format(value);
export const percent = (fraction: number): string => share.format(fraction);

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** With a true minus sign. */
export function decimal(value: number): string {
  return (Math.abs(value) < 1e4 ? value.toFixed(2) : value.toExponential(0)).replace("-", "−");
}

export function duration(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 100) return `${Math.round(seconds)} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  if (seconds < 360_000) return `${Math.round(seconds / 3600)} h`;
  return plural(Math.round(seconds / 86_400), "day");
}

export function bytes(value: number): string {
  return value < 1e9 ? `${Math.ceil(value / 1e6)} MB` : `${count(Math.round(value / 1e8) / 10)} GB`;
}
