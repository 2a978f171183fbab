import { InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";

/** Something that an engine cannot count exactly as the default reader does. */
export class EngineRefusal extends InputError {
  constructor(readonly finding: Message) {
    super(say`${finding} Leave out ${option("engine")}, and the default reader takes over.`);
  }
}
