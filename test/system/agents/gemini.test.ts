import { conformance } from "../support/conformance.js";

conformance("gemini");
