// The page's data, and the few ways in which the other parts touch the document. Text is never parsed as markup.
/* exported find, element, shape, map, run, written, counted */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * An element of a drawing.
 * @param {string} tag
 * @param {Record<string, number | string>} attributes
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.textContent = text;
  return made;
}

/** @type {{ map: MazeMap, run: Run }} */
const { map, run } = JSON.parse(find("data", HTMLElement).textContent);

/**
 * A position as the options write it.
 * @param {Place} place
 */
function written(place) {
  const numbers = place.slice(map.layers > 1 ? 0 : 1).map((number) => number + map.base);
  return (map.columnFirst ? numbers.reverse() : numbers).join(",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
