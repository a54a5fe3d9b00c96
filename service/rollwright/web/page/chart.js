// A line chart of odds, drawn at its real size so that its text stays readable on a phone.

import { fill, html, svg } from "./dom.js";
import { percent, range } from "./numbers.js";

const MARGIN = { left: 52, right: 14, top: 14, bottom: 28 };
const MOST_DOTS = 60;

/** The least of 1, 2 or 5 times a power of ten that is not below it. */
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
}

function draw(series, width) {
  const height = Math.min(360, Math.max(230, width / 2));
  const least = Math.min(...series.map(({ points }) => points[0][0]));
  const most = Math.max(least + 1, ...series.map(({ points }) => points.at(-1)[0]));
  const peak = series
    .flatMap(({ points }) => points)
    .reduce((top, [, share]) => Math.max(top, share), 0);
  const yStep = roundStep(peak / 5);
  const rungs = Math.ceil(peak / yStep - 1e-9);
  const xStep = roundStep(Math.max(1, ((most - least) * (20 + 9 * String(most).length)) / width));
  const x = (total) =>
    MARGIN.left + 8 + ((total - least) / (most - least)) * (width - MARGIN.left - MARGIN.right - 8);
  const y = (share) =>
    height - MARGIN.bottom - (share / (rungs * yStep)) * (height - MARGIN.top - MARGIN.bottom);

  function line({ formula, points }, index) {
    const corners = points
      .map(([total, share]) => `${x(total).toFixed(1)},${y(share).toFixed(1)}`)
      .join(" ");
    const dot = ([total, share]) =>
      svg.circle(
        { cx: x(total), cy: y(share), r: 3.5 },
        svg.title(`${formula}, ${total}: ${percent(share)}`),
      );
    return svg.g(
      { class: `series series-${index}` },
      svg.polygon({
        points: `${x(points[0][0])},${y(0)} ${corners} ${x(points.at(-1)[0])},${y(0)}`,
      }),
      svg.polyline({ points: corners }),
      points.length <= MOST_DOTS && points.map(dot),
    );
  }

  return svg.svg(
    {
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": "Chart of the odds. The tables below give its figures.",
    },
    range(0, rungs).map((rung) => [
      svg.path({ class: "rung", d: `M${MARGIN.left} ${y(rung * yStep)}H${width}` }),
      svg.text(
        { x: MARGIN.left - 8, y: y(rung * yStep) + 4, "text-anchor": "end" },
        percent(rung * yStep),
      ),
    ]),
    range(Math.ceil(least / xStep), Math.floor(most / xStep)).map((step) =>
      svg.text({ x: x(step * xStep), y: height - 8, "text-anchor": "middle" }, step * xStep),
    ),
    series.map(line),
  );
}

/** Each series has a `formula`, and `points` of `[total, probability]` in order. */
export function chart(series) {
  const holder = html.div({ class: "chart" });
  let drawnWidth = 0;
  new ResizeObserver(
    ([
      {
        contentRect: { width },
      },
    ]) => {
      if (!width || width === drawnWidth) return;
      drawnWidth = width;
      requestAnimationFrame(() => fill(holder, draw(series, width)));
    },
  ).observe(holder);
  return holder;
}
