// Looks through releases without leaving the result page, showing each one as it is opened.

const ALWAYS = "errorkb.always-look-up";

/** `onReplaced` is called once the page shows the new result. */
export function enhanceLookup(form, onReplaced) {
  const remember = form.querySelector("[data-remember]");
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    lookUp(form, onReplaced);
  });
  // One lookup serves every finding, and one that has failed waits for a click.
  const isFirst = form === document.querySelector(".lookup") && !("tried" in form.dataset);
  if (isFirst && ("always" in form.dataset || remember?.checked)) form.requestSubmit();
}

export function rememberChoice(checkbox) {
  try {
    checkbox.checked = localStorage.getItem(ALWAYS) === "yes";
    checkbox.addEventListener("change", () => localStorage.setItem(ALWAYS, checkbox.checked ? "yes" : "no"));
  } catch {
    // The browser allows this site no storage.
    checkbox.parentElement.hidden = true;
  }
}

async function lookUp(form, onReplaced) {
  const button = form.querySelector("button");
  const status = form.querySelector("[data-step]");
  button.disabled = true;
  status.textContent = "Asking the package index…";
  try {
    const request = { method: "POST", body: new FormData(form), headers: { Accept: "application/x-ndjson" } };
    for await (const { step, page } of linesOf(await fetch(form.action, request))) {
      if (page) return show(page, onReplaced);
      showStep(form, status, step);
    }
  } catch {
    // Reported below, like a reply that ends early.
  }
  status.textContent = "The server did not answer. Try again.";
  button.disabled = false;
}

async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (pending + part.value).split("\n");
    pending = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function showStep(form, status, step) {
  const [, name, version] = step.match(/^Reading (\S+) (\S+)$/) ?? [];
  if (!name) {
    status.textContent = `${step}…`;
    return;
  }
  const opened = form.querySelector(".opened");
  opened.hidden = false;
  if (opened.dataset.last !== name) opened.append(item(name, "package"));
  opened.dataset.last = name;
  opened.append(item(version, ""));
}

function item(text, className) {
  return Object.assign(document.createElement("li"), { textContent: text, className });
}

function show(html, onReplaced) {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
  document.title = page.title;
  onReplaced();
  // The button that had the focus is gone.
  const finding = document.querySelector(".finding");
  finding.tabIndex = -1;
  finding.focus({ preventScroll: true, focusVisible: false });
}
