const KIB = 1024;
const MIB = 1024 * KIB;

/** Every loop has a bound, every buffer a limit and every wait a timeout (I11). */
export const LIMITS = {
  planBytes: 16 * MIB,
  planTasks: 10_000,
  documentDepth: 64,
  /** The keys, values, signs and spaces of a YAML or JSON file. A usual line has six. */
  documentTokens: 1_500_000,
  /** Each alias is looked up among all the anchors and aliases before it. */
  yamlAliases: 30_000,
  /** The stars and the groups in brackets of one glob, and those of one name in it that has such a group. */
  globParts: 12,
  globPartsBesideGroups: 5,
  /** The size of one changed file, unless Git LFS stores it. */
  fileBytes: 50 * MIB,
  /** The text of one change's diff, which policies get whole. */
  diffBytes: 128 * MIB,
  agentLineBytes: 8 * MIB,
  /** How much is kept from each end of a process's output. */
  outputBytes: 512 * KIB,
  /** One entry of a transcript, and one call or result in it. */
  transcriptEntryChars: 8000,
  transcriptResultChars: 600,
  /** Once a phase's transcript is this long, only its calls and each second's last words are added to it. */
  transcriptChars: 8 * MIB,
  /** The orchestrator stores no more of one phase's transcript, whatever a worker sends. */
  transcriptFileBytes: 256 * MIB,
  /** The calls whose results a transcript waits for. */
  openCalls: 64,
  /** One piece of an agent's or a gate's text inside an event; the whole is in a blob. */
  excerptChars: 4000,
  /** An action's parameters inside an event. Policies judge them whole. */
  parameterChars: 16 * KIB,
  /** The last attempt's diff inside a brief. */
  briefPatchChars: 24 * KIB,
  findingsPerVerdict: 1000,
  notesPerVerdict: 50,
  /** All the test reports of one command together. */
  testReportBytes: 64 * MIB,
  /** A failed test's message among the named results. */
  testMessageChars: 500,
  /** Findings about calls that a task's state holds; the log has them all. */
  callFindingsPerTask: 200,
  /** The diff inside a reviewer's brief. It can read the files too. */
  reviewPatchChars: 256 * KIB,
  /** One AGENTS.md or CLAUDE.md inside a brief. */
  instructionChars: 64 * KIB,
  skillBytes: 256 * KIB,
  /** A person's note, message or reason. */
  noteChars: 16 * KIB,
  /** How long a decision may take to reach the run's owner. */
  decisionMs: 60_000,
  artifactBytes: 256 * MIB,
  artifactsPerTask: 10_000,
  notifyMs: 30_000,
  proposalRounds: 3,
  reviewTries: 2,
  draftRounds: 3,
  /** A question for the reviewer, which has to repeat it in its answer. */
  questionChars: 2000,
  answerMs: 300_000,
  questionsPerPhase: 100,
  /** How often in a row one policy may fail in the same way before the run stops. */
  policyFailures: 5,
  /** A task clashes a second time only if it gave up its turn to wait for a person. */
  freeClashes: 10,
  lostJobsPerTask: 5,
  rateLimitsPerTask: 100,
  shortestRestMs: 1000,
  /**
   * The first pause after a rate limit that does not say how long it lasts. The pause doubles up to the longest one.
   */
  blindRestMs: 60_000,
  longestBlindRestMs: 1_800_000,
  /** The same two for a model that cannot be reached. With `rateLimitsPerTask`, a run outlasts 15 hours of that. */
  outageRestMs: 5000,
  longestOutageRestMs: 600_000,
  /** How long an attempt's conversation is kept for a next phase that has not come. */
  conversationMs: 7 * 24 * 3_600_000,
  /** How long other tasks leave a checkout alone, so that a conversation can go on in it. */
  reservedCheckoutMs: 600_000,
  policyMs: 10_000,
  /** The memory of a process that runs a user's policy. */
  policyBytes: 1024 * MIB,
  /** How long an agent may take to exit once its phase is over. */
  exitGraceMs: 2000,
} as const;
