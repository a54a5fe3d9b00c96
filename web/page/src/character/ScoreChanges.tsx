// What happens to scores in play.

import { workbenchForm } from "../store/characters";
import { Select, TextField } from "../ui/fields";
import { Errors, Note } from "../ui/layout";
import { isCount } from "../ui/numbers";
import { ChangeButton, ChangeErrors, type Draft } from "./draft";

const subject = "in-play";

export function ScoreChanges({ id, game, character }: Draft) {
  const { bonuses, falls, drops } = game;
  const [form, setForm] = workbenchForm(id, { attribute: game.attributes[0].key, by: "1" });
  const { attribute } = form;
  const values = { attribute, amount: Number(form.by) };
  const score = character.sheet.scores.find((each) => each.attribute === attribute);
  const caps = game.options.flatMap(({ key, maxScore }) =>
    character.options.includes(key) && maxScore ? maxScore : [],
  );
  return (
    <>
      <div class="grid">
        <Select
          label="Score to change"
          items={game.attributes}
          value={attribute}
          onChange={(key) => setForm({ attribute: key })}
        />
        <TextField
          kind="number"
          label="By"
          min={1}
          value={form.by}
          onChange={(by) => setForm({ by })}
        />
      </div>
      <p role="status">It is now {score?.current}.</p>
      <Errors texts={isCount(form.by) ? [] : ["Give a whole number, 1 or more."]} />
      <div class="row" inert={!isCount(form.by)}>
        {bonuses && (
          <ChangeButton id={id} change={{ subject, call: "raiseScore", values }}>
            Raise for good
          </ChangeButton>
        )}
        <ChangeButton id={id} change={{ subject, call: "lowerScore", values }}>
          Lower for good
        </ChangeButton>
        {drops && (
          <>
            <ChangeButton id={id} change={{ subject, call: "dropRank", values: { attribute } }}>
              Drop a rank
            </ChangeButton>
            <ChangeButton
              id={id}
              change={{ subject, call: "recoverScores", values: { attribute } }}
            >
              Recover
            </ChangeButton>
          </>
        )}
      </div>
      <ChangeErrors id={id} subject={subject} />
      {bonuses && (
        <Note>
          {bonuses.name}: up to a score of {Math.max(bonuses.cap, ...caps)}. {bonuses.note}
        </Note>
      )}
      <Note>{falls ? falls.note : "In this game, lowering a score for good is a house rule."}</Note>
      <Note>{drops?.note}</Note>
    </>
  );
}
