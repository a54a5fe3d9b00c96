// What every entry point does before it draws.

import { resumeSaving } from "./store/edits";
import { ignoreRepeatedPresses } from "./ui/actions";
import "./styles/base.css";
import "./styles/forms.css";
import "./styles/dice.css";
import "./styles/sheet.css";
import "./styles/bench.css";
import "./styles/views.css";
import "./styles/room.css";
import "./styles/print.css";

export function start() {
  ignoreRepeatedPresses();
  resumeSaving();
}
