// Leads a player through the game's own steps, one open at a time.

import type { CharacterPart } from "@rollwright/client";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Tray } from "../dice/Tray";
import { characterName } from "../names";
import { workbenchView } from "../store/characters";
import { client, useQuery } from "../store/service";
import { ErrorMessage, Loading } from "../ui/layout";
import { ChoiceStep } from "./ChoiceStep";
import { ChangeErrors, CompleteButton, type Draft, RollForButton } from "./draft";
import { ScoresStep } from "./ScoresStep";
import { DetailsStep, SkillsStep } from "./TextSteps";

interface Step {
  key: string;
  name: string;
  /** What has been decided. */
  summary?: string;
  isLeft?: boolean;
  content: ComponentChildren;
}

function rolledValueStep(draft: Draft, { key, name }: CharacterPart): Step[] {
  const { id, character } = draft;
  const rolled = character.rolledValues.find((each) => each.key === key);
  const isLeft = character.missing.includes(key);
  const content = rolled ? (
    <Tray rolls={[rolled.roll]} captions={[rolled.roll.formula]} />
  ) : (
    <>
      <RollForButton {...draft} part={key}>
        Roll {name}
      </RollForButton>
      <ChangeErrors id={id} subject={key} />
    </>
  );
  return rolled || isLeft
    ? [{ key, name, summary: rolled?.total.toString(), isLeft, content }]
    : [];
}

function choiceStep(draft: Draft, part: CharacterPart, menu: ComponentChildren): Step[] {
  const { key, name } = part;
  const summary = draft.character.choices.find((each) => each.key === key)?.names.join(", ");
  const isLeft = draft.character.missing.includes(key);
  return summary || isLeft ? [{ key, name, summary, isLeft, content: menu }] : [];
}

function useSteps(draft: Draft, open: string): Step[] {
  const { game, character } = draft;
  const { receipt, missing } = character;
  // Menus are large, so they are fetched ahead once, and again only while one is open.
  const fetched = useRef(missing.length ? receipt : "");
  if (game.choices.some(({ key }) => key === open)) fetched.current = receipt;
  const menus = useQuery(fetched.current, async () =>
    fetched.current && game.choices.length ? client.choiceMenus({ receipt: fetched.current }) : [],
  );
  function menuOf({ key }: CharacterPart) {
    const menu = menus.value?.find((each) => each.key === key);
    if (menu) return <ChoiceStep {...draft} menu={menu} />;
    return menus.isLoading ? <Loading /> : <ErrorMessage error={menus.error} />;
  }
  const isLeft = (kind: string) =>
    game.parts.some((part) => part.kind === kind && missing.includes(part.key));

  const steps: Step[] = [
    {
      key: ":scores",
      name: "Scores",
      summary: character.sheet.scores.map(({ assigned }) => assigned).join(", "),
      content: <ScoresStep {...draft} />,
    },
    ...game.parts.flatMap((part) => {
      if (part.kind === "CHOICE") return choiceStep(draft, part, menuOf(part));
      return part.kind === "ROLLED_VALUE" ? rolledValueStep(draft, part) : [];
    }),
  ];
  if (game.details.length)
    steps.push({
      key: ":details",
      name: "Details",
      summary: characterName(character) || "Add a name",
      isLeft: isLeft("DETAIL"),
      content: <DetailsStep {...draft} />,
    });
  if (game.skills)
    steps.push({
      key: ":skills",
      name: "Skills",
      summary: character.skills.map(({ name }) => name).join(", "),
      isLeft: isLeft("SKILLS"),
      content: <SkillsStep {...draft} rule={game.skills} />,
    });
  return steps;
}

export function Steps(draft: Draft) {
  const { id } = draft;
  const [{ step: open }, setView] = workbenchView(id);
  const steps = useSteps(draft, open);
  const at = steps.findIndex(({ key }) => key === open);
  const next = [...steps.slice(at + 1), ...steps.slice(0, at)].find(({ isLeft }) => isLeft);

  // Free text is drawn only from a game's own lists.
  const canBeDrawn = (key: string) =>
    !draft.game.details.some((rule) => rule.key === key && !rule.suggestions.length);

  function show(key: string) {
    setView({ step: key });
    requestAnimationFrame(() => {
      const heading = document.getElementById(`step-${key}`);
      // By now the player may have reached a field of the step.
      if (!heading?.closest("li")?.contains(document.activeElement)) heading?.focus();
      // As much of the step as fits, and its start in any case.
      for (const part of [heading?.closest("li"), heading])
        part?.scrollIntoView({ block: "nearest" });
    });
  }

  return (
    <section class="card guide" aria-label="Steps">
      <ol>
        {steps.map(({ key, name, summary, isLeft, content }) => (
          <li key={key} class={isLeft ? "left" : "done"}>
            <button
              type="button"
              id={`step-${key}`}
              aria-expanded={key === open}
              onClick={() => show(key === open ? "" : key)}
            >
              <b>{name}</b> <span>{isLeft ? "To do" : summary}</span>
            </button>
            {key === open && (
              <div class="stack">
                {content}

                {next && (
                  <button type="button" class="primary next" onClick={() => show(next.key)}>
                    Next: {next.name}
                  </button>
                )}
              </div>
            )}
          </li>
        ))}
      </ol>
      {draft.character.missing.some(canBeDrawn) && (
        <CompleteButton {...draft}>Finish the rest for me</CompleteButton>
      )}
      <ChangeErrors id={id} subject="complete" />
    </section>
  );
}
