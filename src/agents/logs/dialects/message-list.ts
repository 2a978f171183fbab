import { isMessage } from "../messages/message.js";
import type { Dialect } from "./dialect.js";

/** A file that is one conversation, with a message in each record. */
export const messageList: Dialect = {
  name: "lists of their messages, or of LangChain's or the AI SDK's",
  keys: ["role"],
  claims: isMessage,
  open(add) {
    let messages: unknown[] = [];
    return {
      take: (message) => void messages.push(message),
      endFile() {
        if (messages.length > 0) add({ form: "transcript", messages });
        messages = [];
      },
    };
  },
};
