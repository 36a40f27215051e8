// Shows one hand-in of the review queue: its pictures, its steps and findings, and its source.
/* exported showWork */

/**
 * @typedef {{ file?: string, line?: number }} Place
 * @typedef {Place & { name: string, state: string, points: number, max_points: number, note?: string }} Step
 * @typedef {Place & { kind: string, message: string, mistake?: string, help?: string }} Finding
 *
 * @typedef {object} Member
 * @property {string} id
 * @property {string} name
 * @property {string} page
 * @property {string} work
 * @property {number} points
 * @property {boolean} late
 * @property {boolean} outdated
 * @property {boolean} reviewed
 * @property {string | null} adjustment
 * @property {string[]} comments
 * @property {Step[]} steps
 * @property {Finding[]} findings
 * @property {string[]} pictures
 * @property {[string, number | null][]} sources
 */

/**
 * @param {Member} member
 * @param {string[]} texts
 */
function showWork(member, texts) {
  const pictures = member.pictures.map(pictureFigure);
  element("review-pictures", HTMLElement).replaceChildren(...pictures.length ? pictures : [make("p", "soft", "Nothing was drawn.")]);
  element("review-steps", HTMLElement).replaceChildren(
    ...member.adjustment ? [make("p", "comment", member.adjustment)] : [],
    ...member.comments.map(comment => make("p", "comment", comment)),
    ...member.steps.map(stepRow),
    ...member.findings.map(findingRow),
  );
  const source = element("review-source", HTMLElement);
  const places = [...member.steps, ...member.findings];
  source.replaceChildren(...member.sources.flatMap(([name, index]) => [
    make("h3", "", name),
    index === null ? make("p", "soft", "This file is on the student's page.") : listing(texts[index], places.filter(place => place.file === name)),
  ]));
  const marked = source.querySelector(".marked");
  source.scrollTop = marked instanceof HTMLElement ? marked.offsetTop - source.clientHeight / 3 : 0;
}

/**
 * @param {string} path
 * @param {number} index
 */
function pictureFigure(path, index) {
  const alt = ["theirs", "reference", "difference"][index];
  return make("figure", "", Object.assign(make("img", ""), { src: path, alt }), make("figcaption", "", alt));
}

/**
 * Sets what a message quotes in backticks as code.
 * @param {string} text
 */
function prose(text) {
  const parts = text.split("`");
  return parts.length % 2 === 0 ? [text] : parts.map((part, index) => index % 2 ? make("code", "", part) : part);
}

/** @param {Place} place */
function atLine({ line }) {
  return line ? ` line ${line}` : "";
}

/** @param {Step} step */
function stepRow(step) {
  const note = make("span", "soft", atLine(step), step.note ? ` ${step.note}` : "");
  return make("div", "row step", make("span", `badge ${step.state}`, step.state), make("span", "", ...prose(step.name), note),
    make("span", "number", `${step.points} / ${step.max_points}`));
}

/** @param {Finding} finding */
function findingRow(finding) {
  const said = make("span", "", ...prose(finding.message), make("span", "soft", atLine(finding)), make("div", "soft", ...prose(finding.help ?? "")));
  return make("div", "row", make("span", `badge ${finding.kind}`, finding.mistake ?? finding.kind), said);
}

/**
 * @param {string} text
 * @param {Place[]} places
 */
function listing(text, places) {
  const list = make("ol", "listing");
  text.trimEnd().split("\n").forEach((line, index) => {
    list.append(make("li", places.some(place => place.line === index + 1) ? "marked" : "", line));
  });
  return list;
}
