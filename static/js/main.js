// Every page works without scripts. They only make it quicker to use.

import { enhanceLookup, rememberChoice } from "./lookup.js";
import { fetchPage, replacePart } from "./page.js";
import { enhancePasteBox } from "./paste.js";
import { enhanceSearchForm, moveAmongResults } from "./search.js";

const POLL_MS = 1500;
const COPIED_MS = 1600;

function enhance(selector, enhancement) {
  document.querySelectorAll(selector).forEach((element) => enhancement(element));
}

async function writeClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain HTTP on a private network has no clipboard API.
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    return document.execCommand("copy");
  }
}

function copyOnClick(button) {
  const label = button.textContent;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    const copied = await writeClipboard(source.value ?? source.textContent);
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => (button.textContent = label), COPIED_MS);
  });
}

function runInPlace(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const outcome = document.getElementById("outcome");
    const page = await fetchPage(form.action, { method: "POST", body: new FormData(form, event.submitter) });
    if (!page) {
      outcome.textContent = "The server did not answer. Try again.";
      return;
    }
    for (const fresh of page.querySelectorAll(".inputs input")) {
      const input = document.getElementById(fresh.id);
      input.value = fresh.value;
      input.ariaInvalid = fresh.getAttribute("aria-invalid");
    }
    replacePart(page, "outcome");
  });
}

function followScans(panel) {
  setTimeout(async () => {
    const page = await fetchPage(panel.dataset.poll);
    if (page) replacePart(page, "scans");
    if (!page || page.querySelector("[data-poll]")) followScans(panel);
    else if (!panel.childElementCount) announceScansDone(panel);
  }, POLL_MS);
}

function announceScansDone(panel) {
  const notice = document.createElement("p");
  notice.className = "notice good";
  notice.role = "status";
  notice.textContent = "Indexing is done. Anything that you diagnose or search for now uses it.";
  panel.append(notice);
}

function scrollToCause(log) {
  const line = log.querySelector('a[href="#finding-1"]');
  if (line) log.scrollTop = line.offsetTop - log.clientHeight / 2;
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  document.querySelector("[name=q], #paste textarea")?.select();
}

/** Runs again when a lookup has replaced the result. */
function enhanceResult() {
  enhance("[data-copy]", copyOnClick);
  enhance(".log", scrollToCause);
  enhance("[data-remember]", rememberChoice);
  enhance(".lookup", (form) => enhanceLookup(form, enhanceResult));
}

enhance("#paste", enhancePasteBox);
enhance("form[data-paste-to]", enhanceSearchForm);
enhance("#check-form", runInPlace);
enhance("[data-poll]", followScans);
enhanceResult();
document.addEventListener("keydown", focusSearchOnSlash);
document.addEventListener("keydown", moveAmongResults);
