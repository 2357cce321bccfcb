// Answers one event of an agent that a person drives. It runs twice in every turn, so it loads the auditor only when
// the files have changed.
import fs from "node:fs";
import { text as readText } from "node:stream/consumers";
import {
  type HookAnswer,
  type HookedAgent,
  REFUSAL_OPENING,
  STOP_HOOKS,
  type StopHookSpec,
} from "../../src/agents/stop-hooks.js";
import { BadInput, describeError } from "../../src/base/errors.js";
import { LIMITS } from "../../src/base/limits.js";
import { clip } from "../../src/base/text/clip.js";
import { makePrintable } from "../../src/base/text/escape.js";
import { type Repository, findRepository } from "../git/repository.js";
import { readTreeStatus } from "../git/tree-status.js";
import { mask } from "../secrets/known.js";
import { Conversation, type TreeRecord, type Turn } from "./hook/conversation.js";
import { type HookEvent, parseHookEvent } from "./hook/event.js";
import type { OperationOptions } from "./options.js";

export interface HookOptions extends OperationOptions {
  agent: HookedAgent;
  gate?: string;
  setup?: string;
  signal: AbortSignal;
}

const MOST_PROMPTS = 10;

/** An agent may have moved into a submodule or out of the project. It is followed only into a linked worktree. */
async function findProject({ agent, cwd }: HookOptions, event: HookEvent): Promise<Repository> {
  const { projectVariable = "" }: StopHookSpec = STOP_HOOKS[agent];
  const folder = event.cwd ?? cwd;
  const folders = [...new Set([folder, process.env[projectVariable] || folder])].filter((one) => fs.existsSync(one));
  const [here, started] = await Promise.all(folders.map(findRepository));
  const repository = started && started.gitDir !== here?.gitDir ? started : here;
  if (repository) return repository;
  throw new BadInput(`${folder} is not in a git repository. Start the agent inside one.`);
}

const createTurn = (): Turn => ({ startedAt: Date.now(), prompts: [], refusals: 0 });

async function takeBase(repository: Repository, last: TreeRecord | undefined): Promise<TreeRecord> {
  const { fingerprint, commit } = await readTreeStatus(repository);
  if (fingerprint === last?.fingerprint) return last;
  return { fingerprint, commit: commit ?? (await (await import("./hook/base.js")).commitBase(repository)) };
}

/** The working tree becomes the base, unless the last turn was cut off before the agent was let stop. */
async function handlePrompt(conversation: Conversation, { kind, text }: HookEvent): Promise<HookAnswer> {
  const { base: last, turn: open } = conversation.recall();
  const base = open ? last : await takeBase(conversation.repository, last);
  const turn = open ?? createTurn();
  const prompts = [...turn.prompts, mask(clip(text, LIMITS.noteChars))].slice(0, MOST_PROMPTS);
  conversation.remember({ base, turn: kind === "start" ? open : { ...turn, prompts } });
  return {};
}

/** An agent may also stop with no prompt before, as when a background job woke it. That is a turn of its own. */
async function handleStop(conversation: Conversation, event: HookEvent, options: HookOptions): Promise<HookAnswer> {
  const { base, turn = createTurn(), failure } = conversation.recall();
  if (failure) throw new BadInput(`When the turn began: ${failure}`);
  if (!base)
    throw new BadInput("It has no record of the files at the turn's start. It audits from your next prompt on.");
  const status = await readTreeStatus(conversation.repository);
  if (status.fingerprint === base.fingerprint) {
    conversation.remember({ base });
    return {};
  }
  const { judgeTurn } = await import("./hook/judge-turn.js");
  const { answer, next } = await judgeTurn({ ...options, conversation, base, turn, status, said: event.text });
  conversation.remember(next);
  return answer;
}

/** It never rejects. What goes wrong is told to the person, and the agent may stop. */
export async function answerHookEvent(options: HookOptions, input: NodeJS.ReadableStream): Promise<HookAnswer> {
  const eventText = await readText(input);
  // A run audits its own agents.
  if (process.env.COUNTERSIGN_SLOT !== undefined) return {};
  try {
    const event = parseHookEvent(options.agent, eventText);
    if (event.kind === "other" || (event.kind === "prompt" && event.text.startsWith(REFUSAL_OPENING))) return {};
    const conversation = new Conversation(await findProject(options, event), options.agent, event.session);
    const handle = event.kind === "stop" ? handleStop : handlePrompt;
    return await handle(conversation, event, options).catch((error: unknown) => {
      // The next turn starts afresh, when the cause may be mended. Only an interrupted audit is made up for then.
      if (!options.signal.aborted)
        conversation.remember(event.kind === "stop" ? {} : { failure: mask(describeError(error)) });
      throw error;
    });
  } catch (error) {
    return { systemMessage: mask(makePrintable(`countersign cannot audit this turn. ${describeError(error)}`)) };
  }
}
