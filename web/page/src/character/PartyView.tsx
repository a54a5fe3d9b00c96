// Finished characters for a GM to hand out, a page each. The address holds all that makes them.

import type { GameSystem } from "@rollwright/client";
import { address, linkTo } from "../store/address";
import { client, useQuery, withoutTerms } from "../store/service";
import { Button, copy } from "../ui/actions";
import { QueryFallback } from "../ui/layout";
import { Link } from "../ui/navigation";
import { asText } from "./exports";
import { houseRules } from "./HouseRules";
import { Sheet } from "./Sheet";

export function PartyView({ game }: { game: GameSystem }) {
  const at = address.value;
  const answer = useQuery(at, () =>
    client.rollParty(
      {
        system: game.id,
        size: Number(at.size ?? 4),
        seed: at.seed,
        method: at.method,
        options: at.options?.split(","),
        complete: true,
        ...houseRules(at),
      },
      withoutTerms(),
    ),
  );
  const party = answer.value;
  if (!party || answer.isLoading) return <QueryFallback query={answer} />;
  return (
    <div class="column party">
      <header class="row">
        <h1>A party of {party.length}</h1>
        <Button kind="primary" onPress={() => print()}>
          Print
        </Button>
        <Button onPress={() => copy(linkTo(at))}>Copy link</Button>
        <Button onPress={() => copy(party.map((each) => asText(game, each)).join("\n\n"))}>
          Copy text
        </Button>
      </header>
      {party.map((character) => (
        <Sheet game={game} character={character}>
          <div class="row">
            <Link class="button" to={{ receipt: character.receipt }}>
              Edit or play
            </Link>
          </div>
        </Sheet>
      ))}
    </div>
  );
}
