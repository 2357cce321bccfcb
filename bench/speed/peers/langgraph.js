// Prints the milliseconds of one LangGraph step that does nothing, checkpointed to SQLite before the next starts.
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";

const [file, steps] = [process.argv[2], Number(process.argv[3])];
const graph = new StateGraph(Annotation.Root({ count: Annotation() }))
  .addNode("step", ({ count }) => ({ count: count + 1 }))
  .addEdge(START, "step")
  .addConditionalEdges("step", ({ count }) => (count < steps ? "step" : END))
  .compile({ checkpointer: SqliteSaver.fromConnString(file) });

const started = performance.now();
await graph.invoke({ count: 0 }, { configurable: { thread_id: "1" }, durability: "sync", recursionLimit: steps + 1 });
console.log((performance.now() - started) / steps);
