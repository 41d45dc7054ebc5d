"use strict";

const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));
let busy = false;
let stale = false;

// One request at a time: what changes meanwhile is sent next, so a slider never queues up work.
async function refresh() {
  page.share.value = `${page.ratio.value}%`;
  stale = true;
  if (busy) return;
  page.result.ariaBusy = busy = true;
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
}

async function compress() {
  const { text, query, ratio, token } = page;
  const response = await fetch("v1/compress", {
    method: "POST",
    headers: { "content-type": "application/json", "x-submax-token": printable(token.value) },
    body: JSON.stringify({ text: text.value, query: query.value, ratio: ratio.value / 100, html: true }),
  }).catch(() => {
    throw new Error("The server did not answer. Is `submax serve` still running?");
  });
  if (response.status === 401) {
    page.access.hidden = false;
    throw new Error("This server needs its access token. Enter it above the question.");
  }
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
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
  page.error.hidden = !error;
  page.copy.disabled = !text;
}

page.copy.hidden = !navigator.clipboard; // browsers offer it only on HTTPS and on localhost
page.copy.addEventListener("click", async () => {
  await navigator.clipboard.writeText(page.output.textContent);
  page.status.textContent = "Copied";
});
page.form.addEventListener("input", refresh);
page.form.addEventListener("submit", (event) => event.preventDefault());
refresh();
