"use strict";

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
const PATIENCE = 30; // seconds
const REMEMBERED = ["text", "query", "ratio"]; // never the token
let busy = false;
let stale = false;

// One request at a time: what changes meanwhile is sent next, so a slider never queues up work.
async function refresh() {
  page.share.value = `${page.ratio.value}%`;
  stale = true;
  if (busy) return;
  page.result.ariaBusy = busy = page.copy.disabled = true; // or it would copy the result before
  while (stale) {
    stale = false;
    const start = performance.now();
    try {
      show(await compress(), `${Math.ceil(performance.now() - start)} ms`);
    } catch (error) {
      show({ text: "", html: "" }, "", error.message);
    }
  }
  page.result.ariaBusy = busy = false;
  page.copy.disabled = !page.output.textContent;
}

async function compress() {
  const { text, query, ratio, token } = page;
  const { status, reply } = await post(
    { text: text.value, query: query.value, ratio: ratio.value / 100, html: true },
    printable(token.value),
  );
  if (status === 401) {
    page.access.hidden = false;
    throw new Error(
      token.value
        ? "The server refused that access token. Check it for a typing mistake."
        : "This server needs its access token. Enter it above the question.",
    );
  }
  if (reply?.html === undefined) throw new Error(reply?.error?.message ?? `The server answered with ${status}.`);
  return reply;
}

async function post(body, token) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE * 1000);
  try {
    const response = await fetch("v1/compress", {
      method: "POST",
      headers: { "content-type": "application/json", "x-submax-token": token },
      body: JSON.stringify(body),
      signal: patience.signal,
    });
    const isJson = response.headers.get("content-type")?.includes("json"); // a gateway's own errors are not
    return { status: response.status, reply: isJson ? await response.json() : null };
  } catch {
    throw new Error(
      patience.signal.aborted
        ? `The server has not answered in ${PATIENCE} seconds. It may be busy or stuck.`
        : "The server cannot be reached. Is `submax serve` still running?",
    );
  } finally {
    clearTimeout(timer);
  }
}

// A token is printable ASCII, and a header could not hold most other characters.
function printable(text) {
  return text.replace(/[^!-~]/g, "");
}

function show({ text, html }, status, error = "") {
  const scrolled = page.view.querySelector(".text")?.scrollTop ?? 0;
  page.view.innerHTML = html; // the server has escaped the user's text, and the page's policy bars scripts
  page.view.querySelector(".text")?.scrollTo(0, scrolled);
  page.output.textContent = text;
  page.status.textContent = status;
  page.error.textContent = error;
  page.trouble.hidden = !error;
}

// The form outlasts a reload, but not its tab. If the text is too long to store, leaving asks first.
function remember(event) {
  try {
    for (const name of REMEMBERED) sessionStorage.setItem(name, page[name].value);
  } catch {
    event.preventDefault();
  }
}

function recall() {
  try {
    for (const name of REMEMBERED) page[name].value = sessionStorage.getItem(name) ?? page[name].value;
  } catch {
    // the browser's settings bar storage
  }
}

page.copy.hidden = !navigator.clipboard; // browsers offer it only on HTTPS and on localhost
page.copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(page.output.textContent);
  page.status.textContent = "Copied";
});
page.form.addEventListener("input", refresh);
page.form.addEventListener("submit", (event) => event.preventDefault());
page.form.addEventListener("change", remember);
page.retry.addEventListener("click", refresh);
addEventListener("beforeunload", remember);
recall();
refresh();
