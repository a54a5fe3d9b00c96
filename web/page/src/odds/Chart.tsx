// A line chart of odds, drawn at its real size so that its text stays readable on a phone.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { percent, range } from "../ui/numbers";

const MARGIN = { left: 60, right: 14, top: 14, bottom: 28 };
const MAX_DOTS = 60;

export interface Series {
  formula: string;
  /** Which colour and dashes it has. */
  slot: number;
  points: [total: number, share: number][];
}

/** The least of 1, 2 or 5 times a power of ten that is not below it. */
function roundStep(rough: number) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

function Drawing({ series, width }: { series: Series[]; width: number }) {
  const height = Math.min(360, Math.max(230, width / 2));
  const lastOf = ({ points }: Series) => points[points.length - 1][0];
  const least = Math.min(...series.map(({ points }) => points[0][0]));
  const most = Math.max(least + 1, ...series.map(lastOf));
  const peak = series.flatMap(({ points }) => points).reduce((top, [, at]) => Math.max(top, at), 0);
  const yStep = roundStep(peak / 5);
  const gridLines = Math.ceil(peak / yStep - 1e-9);
  const xStep = roundStep(Math.max(1, ((most - least) * (20 + 9 * String(most).length)) / width));
  const x = (total: number) =>
    MARGIN.left + ((total - least) / (most - least)) * (width - MARGIN.left - MARGIN.right);
  const y = (share: number) =>
    height - MARGIN.bottom - (share / (gridLines * yStep)) * (height - MARGIN.top - MARGIN.bottom);

  function line(each: Series) {
    const { formula, slot, points } = each;
    const corners = points.map(([total, share]) => `${x(total).toFixed(1)},${y(share).toFixed(1)}`);
    const floor = (total: number) => `${x(total)},${y(0)}`;
    return (
      <g class={`series series-${slot}`}>
        <polygon points={[floor(points[0][0]), ...corners, floor(lastOf(each))].join(" ")} />
        <polyline points={corners.join(" ")} />
        {points.length <= MAX_DOTS &&
          points.map(([total, share]) => (
            <circle cx={x(total)} cy={y(share)} r={3.5}>
              <title>{`${formula}, ${total}: ${percent(share)}`}</title>
            </circle>
          ))}
      </g>
    );
  }

  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label="Chart of the odds. The tables below give its figures."
    >
      {range(0, gridLines).map((gridLine) => (
        <>
          <path class="grid-line" d={`M${MARGIN.left - 8} ${y(gridLine * yStep)}H${width}`} />
          <text x={MARGIN.left - 16} y={y(gridLine * yStep) + 4} text-anchor="end">
            {percent(gridLine * yStep)}
          </text>
        </>
      ))}
      {range(Math.ceil(least / xStep), Math.floor(most / xStep)).map((step) => (
        <text x={x(step * xStep)} y={height - 8} text-anchor="middle">
          {step * xStep}
        </text>
      ))}
      {series.map(line)}
    </svg>
  );
}

export function Chart({ series }: { series: Series[] }) {
  const holder = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  useLayoutEffect(() => {
    const measure = () => {
      width.value = holder.current?.clientWidth ?? 0;
    };
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);
  return (
    <div class="chart" ref={holder}>
      {width.value > 0 && <Drawing series={series} width={width.value} />}
    </div>
  );
}
