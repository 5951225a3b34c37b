// The home page's box: dropped files, huge pastes, and results for typed words.

import { liveResults, watchTyping } from "./search.js";

// A browser takes seconds to lay out more text than this, so it is sent as a file instead.
const LONGEST_SHOWN = 300_000;
// Firefox keeps at most 16 MB with an entry of its history.
const LONGEST_KEPT = 7_000_000;

export function enhancePasteBox(form) {
  const box = form.elements.log;
  const isTyped = watchTyping(box, box.defaultValue !== "");
  const searchUrl = () =>
    isTyped() && box.value.trim() && `${form.dataset.search}?${new URLSearchParams({ q: box.value.trim() })}`;

  const show = liveResults("hits");
  box.addEventListener("input", () => {
    show(searchUrl());
    if (!searchUrl()) document.getElementById("hits").replaceChildren();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    if (!(event.ctrlKey || event.metaKey || searchUrl())) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    if (refuseIfTooLarge(form)) event.preventDefault();
    else setBusy(form, true);
  });
  form.addEventListener("formdata", (event) => searchUrl() && event.formData.append("typed", "1"));
  form.elements.file.addEventListener("change", () => form.requestSubmit());
  // Coming back to this page must not send the last file again with the next paste.
  window.addEventListener("pageshow", () => {
    form.elements.file.value = "";
    setBusy(form, false);
  });
  leaveOldTextOut(form);
  acceptPastes(form, holdHugePastes(form));
  acceptDrops(form);
}

/** Text that was there before Back stays in the box, but does not go along with a file. */
function leaveOldTextOut(form) {
  let isOld = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  window.addEventListener("pageshow", (event) => (isOld ||= event.persisted));
  form.elements.log.addEventListener("beforeinput", () => (isOld = false));
  form.addEventListener("formdata", (event) => {
    if (isOld && form.elements.file.files.length) event.formData.delete("log");
  });
}

/** Returns a function that takes a paste too large for the box, and shows a line in its place. */
function holdHugePastes(form) {
  const line = document.getElementById("held");
  let held = history.state?.held ?? "";
  const show = () => {
    line.hidden = !held;
    line.firstChild.textContent = `Pasted text, ${held.trimEnd().split("\n").length.toLocaleString("en")} lines`;
  };
  const hold = (text) => {
    if (text === held) return;
    held = text;
    // The browser gives this back after Back or a reload.
    history.replaceState({ held: text.length <= LONGEST_KEPT ? text : "" }, "");
    show();
  };
  show();
  line.querySelector("button").addEventListener("click", () => hold(""));
  form.elements.log.addEventListener("input", () => hold(""));
  form.addEventListener("submit", () => {
    if (held && !form.elements.file.files.length) attach(form, [new File([held], "pasted text")]);
  }, { capture: true });
  return hold;
}

function acceptPastes(form, hold) {
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const files = text ? [] : event.clipboardData.files;
    form.elements.log.focus();
    if (text.length <= LONGEST_SHOWN && !files.length) return;
    event.preventDefault();
    if (text) hold(text);
    send(form, files);
  });
}

function acceptDrops(form) {
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(true);
  });
  document.addEventListener("dragleave", () => highlight(false));
  document.addEventListener("drop", (event) => {
    highlight(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    send(form, event.dataTransfer.files);
  });
}

function attach(form, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  form.elements.file.files = transfer.files;
}

function send(form, files) {
  attach(form, files);
  form.requestSubmit();
}

function refuseIfTooLarge(form) {
  const limit = Number(form.dataset.limit);
  if ([...form.elements.file.files].reduce((size, file) => size + file.size, 0) <= limit) return false;
  const problem = document.getElementById("problem");
  problem.textContent = `That is more than ${limit / 2 ** 20} MB. Send the part around the failure, or run “errorkb match FILE”, which reads any size.`;
  problem.hidden = false;
  form.elements.file.value = "";
  return true;
}

function setBusy(form, busy) {
  form.querySelector(".primary").textContent = busy ? "Reading…" : "Diagnose";
}
