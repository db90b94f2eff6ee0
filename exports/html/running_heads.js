// Browsers cannot repeat a page's first and last headword above it. So just before printing, this
// pours a copy of the text into sheets of two columns, and heads each sheet itself.

const BLOCKS_AT_ONCE = 8; // Measuring a sheet is what takes time.

function make(tag, className, ...content) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

function addSheet(sheets) {
  const text = make("div", "text filling");
  sheets.append(make("section", "sheet", text));
  return text;
}

// What does not fit in a sheet's two columns runs on into a third, beside them.
function firstOverflow(text) {
  const box = text.getBoundingClientRect();
  const isOutside = (rect) => rect.width > 0 && (rect.left >= box.right || rect.right <= box.left);
  const range = document.createRange();
  const overflows = () => [...range.getClientRects()].some(isOutside);
  const block = [...text.children].find((child) => [...child.getClientRects()].some(isOutside));
  if (!block) return null;

  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  walker.currentNode = block;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    range.selectNodeContents(node);
    if (!overflows()) continue;
    for (const word of node.data.matchAll(/[^ \n]+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (overflows()) return range;
    }
  }
  return null;
}

function hasTextBefore(range, container) {
  const before = document.createRange();
  before.setStart(container, 0);
  before.setEnd(range.startContainer, range.startOffset);
  return before.toString().trim() !== "";
}

// Takes out of a sheet all that it cannot hold, or returns null if everything fits.
function cutOverflow(text) {
  const range = firstOverflow(text);
  if (!range || !hasTextBefore(range, text)) return null;
  // An element that starts with the overflow leaves whole.
  while (range.startContainer !== text && !hasTextBefore(range, range.startContainer)) {
    range.setStartBefore(range.startContainer);
  }
  range.setEnd(text, text.childNodes.length);
  return range.extractContents();
}

function finishSheet(text, number) {
  const entries = [...text.querySelectorAll("[data-headword]")];
  const first = make("span", "", entries.at(0)?.dataset.headword ?? "");
  const last = make("span", "", entries.at(-1)?.dataset.headword ?? "");
  text.before(make("header", "running-head", first, make("span", "", String(number)), last));
  // With no fixed height, nothing is lost if the printer breaks a line otherwise than the screen.
  text.classList.remove("filling");
}

function makeSheets() {
  removeSheets();
  if (!document.querySelector("[data-headword]")) return;
  // With no margin, the browser has no room for a header of its own.
  const style = make("style", "", "@page { size: A4; margin: 0; }");
  const sheets = Object.assign(make("div", "", style), { id: "sheets" });
  const pages = sheets.appendChild(make("div", ""));
  document.body.prepend(sheets);

  const blocks = [...document.querySelectorAll("#screen > .title, main > *")];
  let text = addSheet(pages);
  for (let next = 0; next < blocks.length; next += BLOCKS_AT_ONCE) {
    text.append(...blocks.slice(next, next + BLOCKS_AT_ONCE).map((block) => block.cloneNode(true)));
    for (let rest = cutOverflow(text); rest; rest = cutOverflow(text)) {
      finishSheet(text, pages.children.length);
      text = addSheet(pages);
      text.append(rest);
    }
  }
  finishSheet(text, pages.children.length);
}

function removeSheets() {
  document.querySelector("#sheets")?.remove();
}

addEventListener("beforeprint", makeSheets);
addEventListener("afterprint", removeSheets);
const printButton = document.querySelector("#print");
printButton.hidden = false;
printButton.addEventListener("click", () => print());
