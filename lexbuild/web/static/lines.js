// Select the lines of a concordance.

const boxes = () => [...document.querySelectorAll("#lines [name=line]")];
let last;

function count() {
  const ticked = boxes().filter((box) => box.checked).length;
  const found = document.querySelector("#lines [name=found]");
  // A line that is unticked must be left alone, so the choice is then of this page's lines only.
  if (found && ticked < boxes().length) found.checked = false;
  const total = found?.checked ? Number(found.value) : ticked;
  const output = document.querySelector("#selected");
  if (output) output.value = `${total ? total.toLocaleString("en") : "No"} line${total === 1 ? "" : "s"} selected`;
  for (const button of document.querySelectorAll(".toolbar button")) button.disabled = !total;
}

function toggleWholeSentence(row, button) {
  const wasShown = button.ariaExpanded === "true";
  button.ariaExpanded = String(!wasShown);
  if (wasShown) return row.nextElementSibling.remove();
  const cell = row.parentElement.insertRow(row.sectionRowIndex + 1).insertCell();
  Object.assign(cell, { className: "whole", colSpan: row.cells.length, lang: row.querySelector(".left").lang });
  const [left, right] = [".left span", ".right div"].map((side) => row.querySelector(side).cloneNode(true));
  const keyword = document.createElement("b");
  keyword.textContent = row.querySelector(".keyword").textContent;
  const id = document.createElement("cite");
  id.textContent = row.id.replace("line-", "");
  id.title = "The occurrence's id, for commands and queries";
  cell.append(...left.childNodes, keyword, ...right.childNodes, " ", id);
}

document.addEventListener("click", ({ target, shiftKey }) => {
  const row = target.closest("#lines tbody tr");
  const all = boxes();
  if (target.id === "all-lines" || target.name === "found") {
    for (const box of all) box.checked = target.checked;
  } else if (target.closest("[data-whole]")) {
    toggleWholeSentence(row, target);
  } else if (row && !target.closest("a")) {
    const box = row.querySelector("[name=line]");
    const isCopying = !shiftKey && target !== box && !getSelection().isCollapsed;
    if (!box || isCopying) return;
    if (target !== box) box.checked = !box.checked;
    if (shiftKey && all.includes(last)) {
      const ends = [all.indexOf(last), all.indexOf(box)];
      for (const other of all.slice(Math.min(...ends), Math.max(...ends))) other.checked = box.checked;
      getSelection().removeAllRanges();
    }
    last = box;
  }
  count();
});

document.querySelector("main").addEventListener("replaced", count);
addEventListener("pageshow", count);
count();
