// The Markdown that models write, made into elements. HTML stays text, and a picture is a link that is never loaded.
import { element } from "./dom.js";

const DEEPEST_NESTING = 8;

const SPAN = new RegExp(
  [
    /\\(?<escaped>[\\`*_~#|[\]])/,
    /`(?<code>[^`\n]+)`/,
    /!?\[(?<label>[^[\]\n]+)\]\((?<target>(?:https?:\/\/|mailto:)(?:[^\s()]|\([^\s()]*\))+)\)/,
    /(?<address>https?:\/\/[^\s<>()]*[^\s<>().,;:!?'"*_])/,
    /\*\*(?<strong>\S(?:.{0,500}?\S)??\*?)\*\*/,
    /~~(?<s>[^~\n]+)~~/,
    /(?<![\w*])\*(?<em>[^\s*](?:[^*\n]*[^\s*])?)\*(?!\w)/,
    /(?<!\w)_(?<i>[^\s_](?:[^_\n]*[^\s_])?)_(?!\w)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);
const FENCE = /^\s*(```|~~~)[^`]*$/;
const HEADING = /^#{1,6} +/;
const RULE = /^ *([-*_])( ?\1){2,} *$/;
const QUOTE = /^ *> ?/;
const BULLET = /^ *(?:[-*+]|(\d{1,6})[.)]) +/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;

const link = (href, text) => element("a", { href, title: href, target: "_blank", rel: "noreferrer" }, text);

function span({ escaped, code, label, target, address, ...emphases }) {
  if (escaped) return escaped;
  if (code) return element("code", {}, code);
  if (target || address) return link(target ?? address, label ?? address);
  const [tag, text] = Object.entries(emphases).find(([, text]) => text);
  return element(tag, {}, ...inline(text));
}

function inline(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(SPAN)) {
    parts.push(text.slice(end, match.index), span(match.groups));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)].filter(Boolean);
}

function tableRow(line, cellTag) {
  const cells = line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  return element("tr", {}, ...cells.map((cell) => element(cellTag, {}, ...inline(cell.trim()))));
}

function* blocks(lines, depth) {
  let place = 0;
  const takeWhile = (belongs) => {
    const start = place;
    while (place < lines.length && belongs(lines[place])) place += 1;
    return lines.slice(start, place);
  };
  const opensTable = () => lines[place].includes("|") && TABLE_RULE.test(lines[place + 1] ?? "");
  const opensBlock = (line) => [FENCE, HEADING, RULE, QUOTE, BULLET].some((start) => start.test(line)) || opensTable();

  function* items() {
    for (let bullet; (bullet = lines[place]?.match(BULLET)); ) {
      const margin = bullet[0].search(/\S/);
      const first = lines[place++].slice(bullet[0].length);
      const under = takeWhile((line) => !line.trim() || line.search(/\S/) > margin);
      const rest = under.map((line) => line.slice(Math.min(bullet[0].length, line.search(/\S|$/))));
      yield element("li", {}, ...blocks([first, ...rest], depth + 1));
    }
  }

  while (place < lines.length) {
    const line = lines[place];
    if (!line.trim()) {
      place += 1;
    } else if (BULLET.test(line) && !RULE.test(line) && depth < DEEPEST_NESTING) {
      const start = line.match(BULLET)[1];
      yield start ? element("ol", { start }, ...items()) : element("ul", {}, ...items());
    } else if (QUOTE.test(line) && depth < DEEPEST_NESTING) {
      const quoted = takeWhile((line) => QUOTE.test(line)).map((line) => line.replace(QUOTE, ""));
      yield element("blockquote", {}, ...blocks(quoted, depth + 1));
    } else if (opensTable()) {
      place += 2;
      const body = takeWhile((line) => line.includes("|")).map((line) => tableRow(line, "td"));
      yield element("table", {}, tableRow(line, "th"), ...body);
    } else {
      place += 1;
      if (FENCE.test(line)) {
        yield element("pre", {}, takeWhile((line) => !FENCE.test(line)).join("\n"));
        place += 1;
      } else if (HEADING.test(line)) yield element("h3", {}, ...inline(line.replace(HEADING, "")));
      else if (RULE.test(line)) yield element("hr");
      else yield element("p", {}, ...inline([line, ...takeWhile((line) => line.trim() && !opensBlock(line))].join("\n")));
    }
  }
}

export const markdown = (text) => [...blocks(text.split(/\r?\n/), 0)];
