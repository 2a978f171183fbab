import { InputError } from "../base/input-error.js";
import { type Format, orDamaged } from "../io/formats/format.js";
import { parseJsonWhole } from "../io/formats/json-text.js";
import { type Member, withMembers } from "../io/formats/zip.js";
import { unfinishedLogWarning } from "./inspect-header.js";

const KIND = "an Inspect log";

/** Inspect's `.eval`: a zip with one member for each sample. Its summaries cut text short, so they are never read. */
export const evalArchive: Format = {
  name: "eval",
  unit: "item",
  read: (file, sink) =>
    withMembers(file, KIND, async (members) => {
      const parsed = (member: Member): Promise<unknown> =>
        orDamaged(file, KIND, async () =>
          parseJsonWhole(new TextDecoder("utf-8", { fatal: true }).decode(await member.read())),
        );
      const samples = members.filter(({ name }) => /^samples\/.+\.json$/.test(name));
      if (samples.length === 0)
        throw new InputError(`${file.name} holds no samples. Was the eval run with --no-log-samples?`);
      const header = members.find(({ name }) => name === "header.json");
      const log = header ? await parsed(header) : { status: "started" };
      const warning = unfinishedLogWarning(file.name, log, samples.length);
      if (warning) sink.warn(warning);
      for (const [index, member] of samples.entries()) sink.take(await parsed(member), index + 1);
    }),
};
