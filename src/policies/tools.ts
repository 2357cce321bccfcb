import { isAlwaysAllowed } from "../model/actions.js";
import { definePolicy } from "./policy.js";

export const tools = definePolicy({
  name: "tools",
  action({ task, action }) {
    if (task.tools === undefined || task.tools.includes(action.tool) || isAlwaysAllowed(task, action)) return;
    const message = `This task may not use ${action.tool}.`;
    return [{ message, advice: "Use one of the task's tools.", expected: task.tools.join(", "), actual: action.tool }];
  },
});
