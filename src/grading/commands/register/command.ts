import { defineCommand } from "../../../command/command.js";
import { lockPathOf } from "../../bar/lock.js";
import { REGISTER_OPTIONS, register } from "./register.js";
import { viewRegister } from "./view.js";

export default defineCommand({
  name: "register",
  topic: "start",
  summary: "lock a pass bar before the results are seen, or amend it",
  arguments: { "<bar>": "the bar's YAML file" },
  example: "data/bar.yaml",
  options: REGISTER_OPTIONS,
  run: ([bar], options) => register(bar, options),
  view: viewRegister,
  tables: ({ bar }) => ({
    amendments: bar.amendments.flatMap(({ changes, ...amendment }) =>
      changes.map((change) => ({ ...amendment, ...change })),
    ),
  }),
  protects: ([bar], { seen }) => [bar, lockPathOf(bar), seen],
});
