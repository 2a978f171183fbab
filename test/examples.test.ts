import { execFile, execSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { EXPECTED, ROWS } from "./grading/commands/grade/runs.js";
import { CLI, folderWith } from "./helpers.js";
import { answering, jevServer } from "./runtime/jev-server.js";

const rowOf = (answer) => ROWS.find((row) => row.answer === answer);

/** Each maker's reply and error, as its SDK's types give them. */
const MAKERS = {
  openai: {
    path: "/v1/chat/completions",
    env: (url) => ({ OPENAI_API_KEY: "test", OPENAI_BASE_URL: `${url}/v1` }),
    reply: (content) => ({
      object: "chat.completion",
      choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }],
      usage: { prompt_tokens: 1000, completion_tokens: 100 },
    }),
    error: (message) => ({ error: { message } }),
    price: (1000 * 1.25 + 100 * 10) / 1e6,
  },
  anthropic: {
    path: "/v1/messages",
    env: (url) => ({ ANTHROPIC_API_KEY: "test", ANTHROPIC_BASE_URL: url }),
    reply: (text) => ({
      type: "message",
      role: "assistant",
      content: [{ type: "text", text }],
      stop_reason: "end_turn",
      usage: { input_tokens: 1000, output_tokens: 100 },
    }),
    error: (message) => ({ type: "error", error: { type: "api_error", message } }),
    price: (1000 * 5 + 100 * 25) / 1e6,
  },
};

describe.each(Object.keys(MAKERS))("jev-and-%s.mjs, through the makers' SDKs", (name) => {
  const maker = MAKERS[name];

  /** `statusOf` gives the status of the trusted judge's nth request. */
  async function start(statusOf) {
    let requests = 0;
    const server = createServer(async (request, response) => {
      const { messages } = await json(request);
      const status = request.url === maker.path ? statusOf(++requests) : 404;
      const { key } = rowOf(JSON.parse(messages.at(-1).content).answer);
      response.writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" });
      response.end(
        JSON.stringify(status === 200 ? maker.reply(`It is so.\nVerdict: ${key}`) : maker.error("Try later")),
      );
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close().closeAllConnections());
    const jev = await jevServer(answering(({ answer }) => ({ type: "noul", noul: rowOf(answer).level })));
    const env = {
      ...maker.env(`http://127.0.0.1:${server.address().port}`),
      TYPESAFE_API_KEY: "test",
      TYPESAFE_BASE_URL: jev.baseURL,
    };
    const cwd = folderWith({ "answers.jsonl": ROWS.map(({ id, answer }) => ({ id, answer, context: "Why?" })) });
    const args = [
      CLI,
      "grade",
      "answers.jsonl",
      "--judges",
      resolve(`examples/jev-and-${name}.mjs`),
      ..."--max-flipped 0.05 --seed 1 --out run.jsonl --json".split(" "),
    ];
    return () =>
      new Promise((done) =>
        execFile(process.execPath, args, { cwd, env }, (error, stdout, stderr) =>
          done({ status: error?.code ?? 0, stderr, ...(stdout && JSON.parse(stdout)) }),
        ),
      );
  }

  test("ride out rate limits, and log the bills", async () => {
    const grade = await start((request) => (request % 5 === 0 ? 429 : 200));
    const result = await grade();
    expect(result).toMatchObject({ status: 0, ...EXPECTED, overall: { ungraded: 0 } });
    expect(result.cost.twoStage).toBeCloseTo(161 * maker.price + (400 * 1000 * 0.042) / 1e6, 9);
  });

  test("wait through an outage, stop at a wrong key, and then go on", async () => {
    let status = 503;
    const grade = await start((request) => (request > 50 ? status : 200));
    expect(await grade()).toMatchObject({ status: 3, missing: 83 - 50, pause: { reason: "outage" } });
    status = 401;
    expect(await grade()).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("The trusted judge cannot be used"),
    });
    status = 200;
    expect(await grade()).toMatchObject({ status: 0, ...EXPECTED, calls: { first: 0, reference: 161 - 50 } });
  });
});

test("the job for a pull request grades, compares, and posts a short comment", () => {
  const cwd = folderWith({ "bin/gh": '#!/bin/sh\necho "$@" > posted.txt\ncat "$5" >> posted.txt\n' });
  chmodSync(join(cwd, "bin/gh"), 0o755);
  copyFileSync("examples/synthetic-judges.mjs", join(cwd, "judges.mjs"));
  const { steps } = parse(readFileSync("examples/pull-request.yml", "utf8")).jobs.eval;
  const commands = steps.flatMap(({ run }) =>
    run && run !== "npm ci" ? run.replace("npx recut", `"${process.execPath}" "${CLI}"`) : [],
  );
  const run = (line) =>
    execSync(line, { cwd, stdio: "pipe", env: { PATH: `${cwd}/bin:${process.env.PATH}`, PULL_REQUEST: "7" } });
  copyFileSync("data/answers.jsonl", join(cwd, "answers.jsonl"));
  run(commands[0].replace("new.jsonl", "main.jsonl"));
  copyFileSync("data/answers-new.jsonl", join(cwd, "answers.jsonl"));
  for (const command of commands) run(command);
  expect(readFileSync(join(cwd, "posted.txt"), "utf8")).toMatch(
    /^pr comment 7 --body-file comment.md\n\*\*Passed: a drop of over 2 points is ruled out/,
  );
});
