// The least that an audit must do: read the conversations, and count each message's tokens once.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { countTokens } from "gpt-tokenizer";

let tokens = 0;
for await (const line of createInterface({ input: createReadStream(process.argv[2]) })) {
  for (const { content, tool_calls = [] } of JSON.parse(line).messages) {
    tokens += countTokens(content);
    for (const call of tool_calls) tokens += countTokens(call.function.arguments);
  }
}
console.log(tokens);
