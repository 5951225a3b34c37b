// Keeps an editor's typing through a reload, and sends a form only once for a double click.

const RESEND_MS = 3000;

/** The draft lives in this tab alone, until the form is sent or cancelled. */
function keepDraft(form) {
  const key = `draft ${form.getAttribute("action")}`;
  const fields = [...form.elements].filter(({ name, type }) => name && name !== "csrfmiddlewaretoken" && type !== "submit");
  const forget = () => sessionStorage.removeItem(key);
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft && fields.some((field) => field.type !== "hidden" && draft[field.name] !== field.value)) {
    // The hidden fields come back too, so that a save is merged from the version that was edited.
    fields.forEach((field) => (field.value = draft[field.name] ?? field.value));
    const notice = document.getElementById("restored");
    notice.hidden = false;
    notice.querySelector("button").addEventListener("click", () => {
      forget();
      location.assign(form.action);
    });
  }
  form.addEventListener("input", () => {
    sessionStorage.setItem(key, JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value]))));
  });
  form.addEventListener("submit", forget);
  form.querySelector("[data-cancel]")?.addEventListener("click", forget);
}

function sendOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < RESEND_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

document.querySelectorAll("form[data-keep-draft]").forEach(keepDraft);
document.querySelectorAll("form[data-send-once]").forEach(sendOnce);
