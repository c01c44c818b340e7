// Calls to the playground's routes.

// Built from parts, because fetch refuses an address that holds the API key.
export const serverAddress = location.origin + location.pathname.replace(/\/web\/?$/, "");

export class Problem extends Error {
  constructor({ message, code }) {
    super(message);
    this.code = code;
  }
}

async function request(route, body) {
  const isForm = body instanceof FormData;
  const response = await fetch(`${serverAddress}/web/api/${route}`, {
    method: "POST",
    headers: isForm ? {} : { "Content-Type": "application/json" },
    body: isForm ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Problem({ message: "The server did not answer. Try again." });
  });
  if (response.status === 413) throw new Problem({ message: "That is too large for this server." });
  if (!response.ok) throw new Problem({ message: `The server refused that (HTTP ${response.status}).` });
  return response;
}

export async function call(route, body = {}) {
  const answer = await (await request(route, body)).json();
  if (answer.problem) throw new Problem(answer.problem);
  return answer;
}

export async function download(body, fileName) {
  const response = await request("download", body);
  if (!response.headers.has("Content-Disposition")) throw new Problem((await response.json()).problem);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
