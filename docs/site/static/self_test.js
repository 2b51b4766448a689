// Score a self-test with the advice that tools/lessons/self_tests.py wrote. An answer that has none is right.
// The stored format: one entry per form, {"answers": {the letter for each number}, "scored": true or false}.
for (const form of document.querySelectorAll("form[data-self-test]")) {
  const test = JSON.parse(form.dataset.selfTest);
  const id = `self-test-${test.form}`;
  const result = form.querySelector("[role=status]");
  const answers = () => Object.fromEntries(new FormData(form));
  const keep = (scored) => stored((storage) => storage.setItem(PREFIX + id, JSON.stringify({ answers: answers(), scored })));
  const score = () => {
    const given = Object.entries(answers());
    const advice = given.map(([number, letter]) => test.advice[number][letter]).filter(Boolean);
    const values = { form: test.form, right: given.length - advice.length, n: given.length };
    result.innerHTML = test[advice.length ? "revisit" : "perfect"].replace(/\{(\w+)\}/g, (_, name) => values[name]) + advice.join("");
  };
  form.oninput = () => {
    result.replaceChildren();
    keep(false);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    score();
    keep(true);
    result.firstElementChild.scrollIntoView({ block: "center" });
  };
  form.onreset = (event) => {
    if (!confirm(translate("again"))) return event.preventDefault();
    result.replaceChildren();
    stored((storage) => storage.removeItem(PREFIX + id));
    form.querySelector("input").focus();
  };
  const kept = recalled(id);
  for (const input of form.querySelectorAll("input")) input.checked = kept?.answers?.[input.name] === input.value;
  if (kept?.scored && form.checkValidity()) score();
}
