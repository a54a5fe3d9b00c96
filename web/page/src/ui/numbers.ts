export const decimal = (value: number) => String(Number(value.toFixed(3)));
export const signed = (value: number) => (value < 0 ? "" : "+") + decimal(value);
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Never rounds a possibility to 0% or to 100%. */
export function percent(share: number) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  if (share < 1 && share >= 0.99995) return ">99.99%";
  return `${Number((100 * share).toFixed(2))}%`;
}

export const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** A number field's value; null if it is empty. */
export const numberIn = (text: string) => (text.trim() ? Number(text) : null);

export const isCount = (text: string) => Number.isInteger(Number(text)) && Number(text) > 0;
