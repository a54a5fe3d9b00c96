// Gives a seat its scores: by a roll that the table sees, or by a build that the room allows.

import { type Build, Builder } from "../character/Builder";
import { startAtSteps } from "../character/Workbench";
import { nameOf } from "../names";
import { workbenchForm } from "../store/characters";
import { save } from "../store/edits";
import { showPopup } from "../store/notices";
import { client } from "../store/service";
import { Button } from "../ui/actions";
import { Select } from "../ui/fields";
import { ErrorMessage, Note, Warnings } from "../ui/layout";
import { characterId, restart, syncSeat } from "./seatCharacter";
import { isFormat1, type Seated } from "./table";

export function methodsOpenTo({ rules, view, seat, game }: Seated) {
  if (seat.attempts.length || seat.isRetired) return [];
  return rules.methods.filter(({ key, formula }) =>
    formula ? !view.isClosed && !seat.isSubmitted : game.methods.some((each) => each.key === key),
  );
}

export function Starter(table: Seated) {
  const { room, rules, game } = table;
  const id = characterId(table);
  const methods = methodsOpenTo(table);
  const [form, setForm] = workbenchForm(id, { method: "" });
  const method = methods.find(({ key }) => key === form.method) ?? methods[0];
  if (!method) return <Note>Rolling has ended.</Note>;
  const { key } = method;
  const built = !method.formula && game.methods.find((each) => each.key === key);

  async function build(values: Build) {
    await save(id);
    if (isFormat1(table))
      restart(id, (await client.buildCharacter(values)).session.character.receipt);
    else await room.buildScores({ scores: values.scores, method: key });
    startAtSteps(id);
    await syncSeat(table);
  }

  /** Hands it in, and then asks for whatever only the player can write. */
  async function rollFinished() {
    try {
      const { character } = await room.makeCharacter({ method: key });
      if (character?.missing.length) startAtSteps(id, ":details");
    } catch (error) {
      // The first dice have put a sheet in this button's place.
      showPopup("The character is not finished", <ErrorMessage error={error} />);
    }
  }

  async function rollScores() {
    startAtSteps(id);
    await room.rollScores({ method: key });
  }

  return (
    <>
      {methods.length > 1 && (
        <Select
          label="Method"
          items={methods.map((each) => ({ key: each.key, name: nameOf(game.methods, each.key) }))}
          value={key}
          onChange={(chosen) => setForm({ method: chosen })}
        />
      )}
      <Warnings texts={[method.houseRule]} />
      {built ? (
        <Builder
          game={game}
          method={built}
          options={rules.options}
          fixedBudget={method.budget}
          onBuild={build}
        />
      ) : (
        <>
          <Button kind="primary" onPress={rollScores}>
            Roll scores, then choose
          </Button>
          {!isFormat1(table) && <Button onPress={rollFinished}>Roll a finished character</Button>}
          <Note>You roll once, with {method.formula}, and the whole table sees it.</Note>
        </>
      )}
    </>
  );
}
