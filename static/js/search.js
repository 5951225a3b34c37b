// Results as you type. Typed words may go in an address; pasted text never does.

import { fetchPage, replacePart } from "./page.js";

const PAUSE_MS = 120;
const LONGEST_TYPED = 200;
const HITS = "#hits .records > li > a";
const FILLER = /^(an|and|be|for|in|is|of|on|or|the|to)$/i;

/** Returns a test of whether all that the field holds was typed, and is one short line. */
export function watchTyping(field, pasted = false) {
  // After Back, the browser refills the field without an event, and that text may have been pasted.
  let seen = field.defaultValue;
  field.addEventListener("beforeinput", () => (pasted ||= field.value !== seen));
  field.addEventListener("input", (event) => {
    // Undoing can bring a paste back, and some browsers report their refilling as an input.
    if (!/^(insert(Text|CompositionText|LineBreak)|delete)/.test(event.inputType)) pasted = true;
    if (field.value === "" || (event.inputType === "insertText" && field.value === event.data)) pasted = false;
    seen = field.value;
  });
  return () => !pasted && field.value === seen && field.value.length <= LONGEST_TYPED && !field.value.includes("\n");
}

/** Returns a function that shows the part of the search page at an address, or cancels without one. */
export function liveResults(id) {
  let timer, request;
  return (url, whenShown) => {
    clearTimeout(timer);
    request?.abort();
    if (!url) return;
    timer = setTimeout(async () => {
      request = new AbortController();
      const { signal } = request;
      const page = await fetchPage(url, { signal });
      if (signal.aborted) return;
      if (!page) return showFailure(id);
      document.getElementById("announcer").textContent = page.querySelector(".tally")?.textContent;
      replacePart(page, id);
      markWords(page.querySelector("[name=q]").value);
      whenShown?.();
    }, PAUSE_MS);
  };
}

/** The results on show are for other words, so they must go. */
function showFailure(id) {
  const text = "The server did not answer. Press Enter to search again.";
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", textContent: text });
  document.getElementById(id).replaceChildren(notice);
  document.getElementById("announcer").textContent = text;
}

export function enhanceSearchForm(form) {
  const field = form.elements.q;
  const isTyped = watchTyping(field, "pasted" in form.dataset);
  form.addEventListener("submit", (event) => {
    if (isTyped()) return;
    event.preventDefault();
    postLog(form, field.value);
  });
  field.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    // The field would run a log's lines together.
    if (!text.trim().includes("\n")) return;
    event.preventDefault();
    postLog(form, text);
  });
  if (!("live" in form.dataset)) return;
  markWords(field.value);
  const show = liveResults("results");
  field.addEventListener("input", () => {
    const url = isTyped() && `${form.action}?${new URLSearchParams(new FormData(form))}`;
    show(url, () => history.replaceState(null, "", url));
  });
}

/** Shows where each result holds the query, or else its words, without touching the markup. */
function markWords(query) {
  const words = query.match(/[\p{L}\d]+/gu) ?? [];
  const telling = words.filter((word) => word.length > 1 && !FILLER.test(word));
  if (!telling.length || !CSS.highlights) return;
  const phrase = new RegExp(`(?<!\\p{L})${words.join("[^\\p{L}\\d]+")}`, "giu");
  const anyWord = new RegExp(`(?<!\\p{L})(?:${telling.join("|")})s?(?!\\p{L})`, "giu");
  const ranges = [...document.querySelectorAll(HITS)].flatMap((link) => {
    const whole = rangesIn(link, phrase);
    return whole.length ? whole : rangesIn(link, anyWord);
  });
  CSS.highlights.set("sought", new Highlight(...ranges));
}

function rangesIn(link, pattern) {
  const texts = [...link.childNodes].map((node) => node.firstChild ?? node);
  return texts.flatMap((text) =>
    [...text.textContent.matchAll(pattern)].map((found) => {
      const range = new Range();
      range.setStart(text, found.index);
      range.setEnd(text, found.index + found[0].length);
      return range;
    }),
  );
}

function postLog(searchForm, text) {
  const form = document.createElement("form");
  Object.assign(form, { method: "post", action: searchForm.dataset.pasteTo, enctype: "multipart/form-data" });
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "log", value: text }));
  document.body.append(form);
  form.submit();
}

export function moveAmongResults(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [...document.querySelectorAll(`main [name=q], #paste textarea, ${HITS}`)];
  const next = stops.includes(event.target) && stops[stops.indexOf(event.target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
