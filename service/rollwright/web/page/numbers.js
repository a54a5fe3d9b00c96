export const decimal = (value) => String(Number(value.toFixed(3)));
export const signed = (value) => (value > 0 ? `+${value}` : String(value));

/** Never rounds a possibility to 0% or to 100%. */
export function percent(share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  if (share < 1 && share >= 0.99995) return ">99.99%";
  return `${Number((100 * share).toFixed(2))}%`;
}

export const range = (first, last) =>
  Array.from({ length: last - first + 1 }, (_, index) => first + index);
