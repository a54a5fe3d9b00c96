// Scores by point-buy, or from an array.

import type { BuildPreview, Calls, GameSystem, Method } from "@rollwright/client";
import { client, useQuery } from "../store/service";
import { storedForm } from "../store/storage";
import { Form } from "../ui/actions";
import { Select, TextField } from "../ui/fields";
import { ErrorMessage, Note, Warnings } from "../ui/layout";
import { numberIn } from "../ui/numbers";
import { Arranger, scoreInputs } from "./Arranger";

export type Build = Parameters<Calls["previewBuild"]>[0];

interface Props {
  game: GameSystem;
  method: Method;
  options: string[];
  /** A room's, which the player cannot change. */
  fixedBudget?: number | null;
  onBuild: (build: Build) => Promise<unknown>;
}

function defaultScores(game: GameSystem, { kind, scores, costs }: Method, budget: number) {
  if (kind === "ARRAY") return scores;
  const even = costs.findLast(({ points }) => points * game.attributes.length <= budget);
  return game.attributes.map(() => (even ?? costs[0]).score);
}

const Spending = ({ budget, spent, remaining, houseRule, violations }: BuildPreview) => (
  <>
    <p>
      <b>
        {spent} of {budget}
      </b>{" "}
      points spent, {Math.abs(remaining ?? 0)} {(remaining ?? 0) < 0 ? "over" : "left"}
    </p>
    <progress
      value={spent ?? 0}
      max={budget || 1}
      class={(remaining ?? 0) < 0 ? "over" : ""}
      aria-label="Points spent"
    />
    <Warnings texts={[houseRule, ...violations]} />
  </>
);

function Tally({ build }: { build: Build }) {
  const { value, error, isLoading } = useQuery(build, () => client.previewBuild(build));
  return (
    <div class="tally" role="status" aria-busy={isLoading}>
      {value && <Spending {...value} />}
      <ErrorMessage error={error} />
    </div>
  );
}

export function Builder({ game, method, options, fixedBudget, onBuild }: Props) {
  const defaultBudget = fixedBudget ?? method.budget;
  const defaults = defaultScores(game, method, defaultBudget ?? 0);
  // Scores that were kept for another version of the method may not fit this one.
  const name = `build:${game.id}:${method.key}:${defaults}`;
  const [form, setForm] = storedForm(name, { scores: defaults, budget: "" });
  const { scores } = form;
  const build = {
    system: game.id,
    method: method.key,
    scores: scoreInputs(game, scores),
    budget: fixedBudget ?? numberIn(form.budget),
    options,
  };
  const prices = method.costs.map(({ score, points }) => ({
    key: String(score),
    name: `${score} (${points} pt)`,
  }));
  return (
    <Form submitLabel="Build character" onSubmit={() => onBuild(build)}>
      <Note>{method.note}</Note>
      {method.kind === "ARRAY" ? (
        <>
          <Note>Tap two scores to swap them, or drag one onto another.</Note>
          <Arranger game={game} scores={scores} onChange={(all) => setForm({ scores: all })} />
        </>
      ) : (
        <>
          <div class="grid">
            {game.attributes.map((attribute, place) => (
              <Select
                label={attribute.name}
                items={prices}
                value={String(scores[place])}
                onChange={(text) => setForm({ scores: scores.with(place, Number(text)) })}
              />
            ))}
          </div>
          {fixedBudget == null && (
            <TextField
              kind="number"
              label="Budget"
              min={0}
              placeholder={defaultBudget}
              value={form.budget}
              onChange={(budget) => setForm({ budget })}
            />
          )}
          <Tally build={build} />
        </>
      )}
    </Form>
  );
}
