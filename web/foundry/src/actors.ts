// Keeps an actor and a journal sheet for each character that is handed in.
// By default players may create neither, so the GM's browser does it.

import type { Character, GameSystem, Seat } from "@rollwright/client";
import { characterName } from "../../page/src/names";
import { dnd5eClass, dnd5eValues, HIT_POINTS } from "./dnd5e";
import { userOf } from "./seats";
import { sheetHtml } from "./sheet";
import type { Table } from "./table";
import { notify } from "./text";
import { documentId, service } from "./world";

/** By path. Those of a game system are not in Foundry's types. */
type Values = Record<string, string | number>;

const CURRENT_HIT_POINTS = "system.attributes.hp.value";

/** The receipt last imported for each actor. An actor that the GM deletes stays deleted. */
const imported = (): Record<string, string> =>
  JSON.parse(game.settings.get("rollwright", "imported"));

export async function importCharacters(table: Table) {
  const { room, view } = table;
  if (!game.users.activeGM?.isSelf || view.verdict.faults.length) return;
  for (const seat of view.seats) {
    const { character } = seat;
    const id = documentId(room.id, seat.number);
    if (!character || !seat.isSubmitted || imported()[id] === character.receipt) continue;
    const system = await service().system({ id: character.system });
    await importCharacter(id, system, character, seat, userOf(table, seat));
    const receipts = { ...imported(), [id]: character.receipt };
    await game.settings.set("rollwright", "imported", JSON.stringify(receipts));
  }
}

async function importCharacter(
  id: string,
  system: GameSystem,
  character: Character,
  seat: Seat,
  user: User.Stored | undefined,
) {
  const name = characterName(character) || seat.name;
  const ownership = user ? { [user.id]: CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER } : {};
  const isDnd5e = game.system.id === "dnd5e";

  const isNew = !game.actors.has(id);
  const actor = await findOrCreate(
    () => game.actors.get(id),
    () =>
      Actor.create(
        { _id: id, name, type: actorType(), ownership, prototypeToken: { actorLink: true } },
        { keepId: true },
      ),
  );
  await updateActor(actor, character.receipt, { name, ...(isDnd5e && dnd5eValues(character)) });
  if (isDnd5e) await updateClass(actor, id, dnd5eClass(system, character));
  if (user && !user.character) await user.update({ character: id });

  const page = {
    _id: id,
    name,
    type: "text",
    text: { content: sheetHtml(system, character) },
  } as const;
  const journal = await findOrCreate(
    () => game.journal.get(id),
    () => JournalEntry.create({ _id: id, name, ownership, pages: [page] }, { keepId: true }),
  );
  await journal.update({ name, pages: [page] });
  if (isNew) notify(`${seat.name} has an actor, and a sheet in the journal: ${name}.`);
}

/** The document, made if need be. Another tab of the GM's may be making it too. */
async function findOrCreate<Kind>(find: () => Kind | undefined, create: () => Promise<unknown>) {
  const failure = find() ? undefined : await create().catch((error) => error);
  const document = find();
  if (!document) throw new Error("Foundry did not create the document.", { cause: failure });
  return document;
}

function actorType() {
  const types = Actor.TYPES.filter((type) => type !== CONST.BASE_DOCUMENT_TYPE);
  return types.find((type) => /^(character|pc|player)$/i.test(type)) ?? types[0];
}

const isAmount = (path: string) =>
  path === HIT_POINTS || /^system\.abilities\.\w+\.value$/.test(path);

/** Writes only what has changed, and amounts as differences, so that wounds and levels stay. */
async function updateActor(actor: Actor.Implementation, receipt: string, values: Values) {
  const before: Values = JSON.parse(actor.getFlag("rollwright", "values") ?? "{}");
  const changes = Object.fromEntries(
    Object.entries(values).filter(([path, value]) => before[path] !== value),
  );
  const shift = (path: string, by: number) => {
    const stored = foundry.utils.getProperty(actor._source, path);
    // A cleared override stays cleared.
    if (typeof stored === "number") changes[path] = Math.max(0, stored + by);
    else delete changes[path];
  };
  if (HIT_POINTS in changes && !(HIT_POINTS in before))
    changes[CURRENT_HIT_POINTS] = values[HIT_POINTS];
  for (const path of Object.keys(changes).filter((each) => each in before && isAmount(each))) {
    const difference = Number(values[path]) - Number(before[path]);
    shift(path, difference);
    if (path === HIT_POINTS) shift(CURRENT_HIT_POINTS, difference);
  }
  await actor.update({
    ...changes,
    flags: { rollwright: { receipt, values: JSON.stringify(values) } },
  });
}

/** The item is a stand-in, so it is made once, and gives way to a class that somebody adds. */
async function updateClass(
  actor: Actor.Implementation,
  id: string,
  item: ReturnType<typeof dnd5eClass>,
) {
  if (!item) return;
  const data = { _id: id, ...item } as Item.CreateData;
  const own = actor.items.get(id);
  if (own && own.name !== item.name) await own.update({ name: item.name, system: item.system });
  if (actor.getFlag("rollwright", "hadClass") || actor.items.some(({ type }) => type === item.type))
    return;
  await findOrCreate(
    () => actor.items.get(id),
    () => actor.createEmbeddedDocuments("Item", [data], { keepId: true }),
  );
  await actor.setFlag("rollwright", "hadClass", true);
}
