import type { Odds } from "@rollwright/client";
import { Disclosure, Note, Table } from "../ui/layout";
import { decimal, percent, range, sum } from "../ui/numbers";
import { Chart, type Series } from "./Chart";

const MAX_ROWS = 300;
/** An exploding die's long tail would squash the rest of the chart. */
const MIN_CHARTED_TAIL = 0.0005;

export type Measure = "probability" | "atLeast";
export type Compared = Odds & { slot: number };

function rangeOf({ lowerBound, upperBound }: Odds) {
  if (upperBound === null) return lowerBound === null ? "no limit" : `${lowerBound} or more`;
  return lowerBound === null ? `${upperBound} or less` : `${lowerBound} to ${upperBound}`;
}

function atLeast({ outcomes, upperBound, remainder }: Odds, total: number) {
  const next = outcomes.find((each) => each.total >= total);
  return next?.atLeast ?? (upperBound === null || total <= upperBound ? remainder : 0);
}

function seriesOf(odds: Compared, measure: Measure): Series {
  const { formula, slot, outcomes, highest, lowerBound, upperBound } = odds;
  const charted = outcomes.filter(
    (each) =>
      (upperBound === highest || each.atLeast >= MIN_CHARTED_TAIL) &&
      (lowerBound !== null || 1 - each.atLeast + each.probability >= MIN_CHARTED_TAIL),
  );
  return { formula, slot, points: charted.map((each) => [each.total, each[measure]]) };
}

function Totals({ all, series, measure }: { all: Odds[]; series: Series[]; measure: Measure }) {
  const totals = [...new Set(series.flatMap(({ points }) => points.map(([total]) => total)))].sort(
    (one, other) => one - other,
  );
  const size = Math.ceil(totals.length / MAX_ROWS);
  function row(index: number) {
    const [first, last] = [
      totals[index * size],
      totals[Math.min(totals.length, (index + 1) * size) - 1],
    ];
    const within = ({ outcomes }: Odds) =>
      sum(
        outcomes.filter(({ total }) => total >= first && total <= last).map((at) => at.probability),
      );
    const shares = all.map((odds) => (measure === "atLeast" ? atLeast(odds, first) : within(odds)));
    const band = first === last ? first : `${first} to ${last}`;
    return [
      measure === "atLeast" ? `${first} or more` : band,
      ...shares.map((share) => (share ? percent(share) : "—")),
    ];
  }
  return (
    <Disclosure title="Every total">
      <Note>
        {size > 1 && `There are ${totals.length} totals, so each row stands for ${size}.`}
      </Note>
      <Table
        title="Totals"
        heads={["Total", ...all.map(({ formula }) => formula)]}
        rows={range(0, Math.ceil(totals.length / size) - 1).map(row)}
      />
    </Disclosure>
  );
}

const Key = ({ slot, formula }: Compared) => <span class={`key series-${slot}`}>{formula}</span>;

interface Props {
  all: Compared[];
  measure: Measure;
  least: number | null;
}

export function Comparison({ all, measure, least }: Props) {
  const series = all.map((odds) => seriesOf(odds, measure));
  return (
    <>
      {least !== null && (
        <dl class="headline answers" aria-label={`Chance of at least ${least}`}>
          {all.map((odds) => (
            <div>
              <dt>
                <Key {...odds} />
              </dt>
              <dd>{percent(atLeast(odds, least))}</dd>
            </div>
          ))}
        </dl>
      )}
      <Chart series={series} />
      <Table
        title="Summary"
        heads={["Formula", "Mean", "Deviation", "Range"]}
        rows={all.map((odds) => [
          <Key {...odds} />,
          decimal(odds.mean),
          decimal(odds.deviation),
          rangeOf(odds),
        ])}
      />
      <Totals all={all} series={series} measure={measure} />
    </>
  );
}
