// Opens a room, and lists those that this browser has been in.

import { type GameSystem, hasCode } from "@rollwright/client";
import { HouseRules, houseRules, type TypedRules } from "../character/HouseRules";
import { go } from "../store/address";
import { forgetRoom, hostKeys, keepHostKeys, type Visit, visits } from "../store/rooms";
import { client, useQuery } from "../store/service";
import { isPersistent, storedForm } from "../store/storage";
import { Form } from "../ui/actions";
import { CheckboxGroup, TextField } from "../ui/fields";
import { Card, Disclosure } from "../ui/layout";
import { Link } from "../ui/navigation";
import { numberIn } from "../ui/numbers";

const OUTLINE = [
  ["Share one link.", "Players join by name, from any phone, with no account."],
  ["Everyone makes a character.", "Each seat rolls once, and the whole table sees the dice."],
  ["Play.", "Dice and checks go into one log, and every browser verifies each roll as it lands."],
];

/** Keeps the host's keys, and gives `onOpened` the room's id. */
export function OpeningForm({
  game,
  onOpened,
}: {
  game: GameSystem;
  onOpened: (id: string) => void;
}) {
  const rolled = game.methods.find(({ kind }) => kind === "ROLL");
  const [form, setForm] = storedForm(`hosting:${game.id}`, {
    methods: [(rolled ?? game.methods[0]).key],
    options: [] as string[],
    rules: {} as TypedRules,
    budget: "",
  });
  const allowed = game.methods.filter(({ key }) => form.methods.includes(key));
  const [roll, bought] = ["ROLL", "POINT_BUY"].map((kind) =>
    allowed.find((each) => each.kind === kind),
  );
  const hasRules = (roll && Object.values(form.rules).some(Boolean)) || (bought && form.budget);

  async function open() {
    const { id, keys } = await client.createRoom({
      system: game.id,
      methods: allowed.map(({ key }) => key),
      options: form.options.filter((key) => game.options.some((each) => each.key === key)),
      budget: bought ? numberIn(form.budget) : null,
      ...houseRules(roll ? form.rules : {}),
    });
    keepHostKeys(id, { host: keys.hostKey ?? "", invite: keys.invite ?? "" });
    onOpened(id);
  }

  return (
    <Form submitLabel="Open room" onSubmit={open}>
      <CheckboxGroup
        label="Allowed methods"
        items={game.methods}
        value={form.methods}
        onChange={(methods) => setForm({ methods })}
      />
      <CheckboxGroup
        label="Options"
        items={game.options}
        value={form.options}
        onChange={(options) => setForm({ options })}
      />
      {(roll || bought) && (
        <Disclosure title={hasRules ? "House rules (in force)" : "House rules"}>
          {roll && (
            <HouseRules
              method={roll}
              typed={form.rules}
              onChange={(some) => setForm({ rules: { ...form.rules, ...some } })}
            />
          )}
          {bought && (
            <TextField
              kind="number"
              label="Budget"
              min={0}
              placeholder={bought.budget}
              value={form.budget}
              onChange={(budget) => setForm({ budget })}
            />
          )}
        </Disclosure>
      )}
    </Form>
  );
}

/** Where the browser keeps nothing, the address has to hold the keys. */
const enter = (room: string) => go({ room, ...(!isPersistent.value && hostKeys(room)) });

/** It leaves the list once the server says that it has expired, or was deleted. */
function VisitedRoom({ at, name, detail }: Visit) {
  const id = at.room ?? "";
  useQuery(id, () =>
    client.room({ id }, { fields: "id" }).catch((error) => {
      if (hasCode(error, "NOT_FOUND")) forgetRoom(id);
    }),
  );
  return (
    <li>
      <div>
        <Link to={at}>{name}</Link>
        <small>{detail}</small>
      </div>
    </li>
  );
}

export const HostingView = ({ game }: { game: GameSystem }) => (
  <div class="desk">
    <div class="maker">
      <Card title="Host a room">
        {game.methods.length ? (
          <OpeningForm game={game} onOpened={enter} />
        ) : (
          "This game has no way to make a character."
        )}
      </Card>
    </div>
    <div class="stage">
      {visits().length > 0 && (
        <Card title="Your rooms">
          <ul class="links">
            {visits().map(([key, visit]) => (
              <VisitedRoom key={key} {...visit} />
            ))}
          </ul>
        </Card>
      )}
      <div class="card">
        <h1>Rolls that nobody can shop for</h1>
        <ol class="outline">
          {OUTLINE.map(([lead, rest]) => (
            <li>
              <b>{lead}</b> {rest}
            </li>
          ))}
        </ol>
      </div>
    </div>
  </div>
);
