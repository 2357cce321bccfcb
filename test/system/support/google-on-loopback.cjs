// Preloaded into Gemini CLI, which checks a login at a fixed https address: this sends that check to the MOCK.
const http = require("node:http");
const https = require("node:https");

https.request = (url, options, listener) =>
  http.request(
    new URL(new URL(url).pathname, process.env.CODE_ASSIST_ENDPOINT),
    { ...options, agent: false },
    listener,
  );
