// What a player writes down. Each keystroke is kept, and is sent after a pause.

import { useSignal } from "@preact/signals";
import type { DetailRule, SkillInput, SkillRule } from "@rollwright/client";
import { queueChange, unsaved } from "../store/edits";
import { Select, TextField } from "../ui/fields";
import { Note } from "../ui/layout";
import { range, signed, sum } from "../ui/numbers";
import { ChangeErrors, type Draft } from "./draft";

const tidied = (text: string) => text.normalize().trim().replace(/\s+/g, " ");

/** The server tidies text. Its version replaces the typed one only if they differ by more. */
function useTyped<T>(stored: T, normalise: (value: T) => unknown) {
  const typed = useSignal(stored);
  const isSame = JSON.stringify(normalise(typed.value)) === JSON.stringify(normalise(stored));
  return [isSame ? typed.value : stored, typed] as const;
}

function Detail({ id, character, rule }: Draft & { rule: DetailRule }) {
  const { key, name, count } = rule;
  const subject = `detail.${key}`;
  const filled = (all: string[]) => all.map(tidied).filter(Boolean);
  const [texts, typed] = useTyped(
    unsaved(id, subject, "writeDetails")?.details[0].values ??
      character.details.find((each) => each.key === key)?.values ??
      [],
    (all) => filled(all).map((text) => (rule.isNumber ? Number(text) : text)),
  );
  const places = range(0, count - 1);
  function type(place: number, text: string) {
    typed.value = places.map((each) => (each === place ? text : (texts[each] ?? "")));
    const details = [{ key, values: filled(typed.value) }];
    queueChange(id, { subject, call: "writeDetails", values: { details } });
  }
  return (
    <>
      {places.map((place) => (
        <TextField
          label={count > 1 ? `${name} (${place + 1})` : name}
          hint={place ? null : rule.note}
          suggestions={rule.suggestions}
          value={texts[place] ?? ""}
          onChange={(text) => type(place, text)}
        />
      ))}
      <ChangeErrors id={id} subject={subject} />
    </>
  );
}

export const DetailsStep = (draft: Draft) =>
  draft.game.details.map((rule) => <Detail key={rule.key} {...draft} rule={rule} />);

export function SkillsStep({ id, character, rule }: Draft & { rule: SkillRule }) {
  const subject = "named-skills";
  const blank = range(0, rule.count - 1).map((index) => ({
    name: "",
    level: Math.floor((rule.points + index) / rule.count),
  }));
  const [skills, typed] = useTyped<SkillInput[]>(
    unsaved(id, subject, "chooseSkills")?.skills ??
      (character.skills[0] ? character.skills : blank),
    (all) => all.map(({ name, level }) => [tidied(name), level]),
  );
  const levels = range(rule.minLevel, rule.maxLevel).map((level) => ({
    key: String(level),
    name: [signed(level), rule.levels.find((each) => each.level === level)?.name].join(" "),
  }));
  const isUnfinished = (all: SkillInput[]) => all.some(({ name }) => !name.trim());

  function type(place: number, some: Partial<SkillInput>) {
    const all = skills.map(({ name, level }, at) => ({ name, level, ...(at === place && some) }));
    typed.value = all;
    const problems = isUnfinished(all) ? [`Name all ${rule.count} skills.`] : undefined;
    queueChange(id, { subject, call: "chooseSkills", values: { skills: all } }, { problems });
  }

  return (
    <>
      {skills.map(({ name, level }, place) => (
        <div class="grid">
          <TextField
            label={`Skill ${place + 1}`}
            suggestions={rule.suggestions}
            value={name}
            onChange={(text) => type(place, { name: text })}
          />
          <Select
            label={`Level ${place + 1}`}
            items={levels}
            value={String(level)}
            onChange={(text) => type(place, { level: Number(text) })}
          />
        </div>
      ))}
      <Note>
        {sum(skills.map(({ level }) => level))} of {rule.points} points spent.
        {isUnfinished(skills) && ` They go on the sheet once all ${rule.count} have names.`}
      </Note>
      {!isUnfinished(skills) && <ChangeErrors id={id} subject={subject} />}
    </>
  );
}
