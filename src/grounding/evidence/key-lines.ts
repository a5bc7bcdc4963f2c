import { isRule } from '../language/outline';
import { cellPeriod, cellValue } from './cells';
import { fieldsIn, isSingle, measures, type Pair } from './line-fields';
import { roleOf } from './record-scope';

/** A line, or the mark of a list's item, with what is indented under it. */
interface Node {
  readonly indent: number;
  readonly kind: 'item' | 'fields' | 'words';
  /** All of the line, or the lead of its fields. */
  readonly text: string;
  readonly pairs: readonly Pair[];
  readonly line: string;
  readonly children: Node[];
}

type Tree = Record<string, unknown>;

const MARKS = /^(\s*)((?:(?:[-*•]|\d\d?[.)])(?: +|$)){0,4})(#{1,6} )?(.*)$/;
const MAX_DEPTH = 20;
const MAX_TITLE_LENGTH = 100;
/** Headings rank above every indent, and a title above them. */
const [TITLE, HEADING] = [-20, -10];

const nodeOf = (indent: number, kind: Node['kind'], line = '', text = line, pairs: readonly Pair[] = []): Node => ({
  indent,
  kind,
  text,
  pairs,
  line,
  children: [],
});
const isTitle = ({ kind, text }: Node): boolean =>
  kind === 'words' && text.length < MAX_TITLE_LENGTH && !/[.!?]$|[$€£]\d|\d%|\d,\d{3}/.test(text);

/** Whether a field is better read as a sentence: its value tells of figures, or its key holds one or is somebody's name. */
function isSentence({ pairs: [pair, second] }: Node): boolean {
  const [key = '', value = ''] = pair ?? [];
  if (!pair || second || /^['"]?[[{]/.test(value) || /^(?:caption|unit|period)$/.test(roleOf(key) ?? '')) return false;
  const tells = /^[-+~]?\d|[$€£%]/.test(value) || (!/^[a-z]\w*$/.test(key) && /(?:\S+ ){4}|\d [a-z]/.test(value));
  if (tells && !isSingle(value)) return true;
  return (
    / \d{1,3} [a-z]/.test(key) || (/^\p{Lu}\p{Ll}+ \p{Lu}\p{Ll}/u.test(key) && /^[$€£]/.test(value) && !measures(key))
  );
}

function nodesOf(line: string): Node[] {
  const [, spaces = '', marks = '', hashes, written = ''] = MARKS.exec(line) ?? [];
  const items = [...marks.matchAll(/\S+/g)].map(({ index }) => nodeOf(spaces.length + index + 0.5, 'item'));
  const text = written.replaceAll('**', '').split('  # ')[0]?.trim() ?? '';
  const fields = hashes || /^(?:"[^"]*"|'[^']*')$/.test(text) ? undefined : fieldsIn(text);
  const indent = hashes ? HEADING + hashes.length : spaces.length + marks.length;
  const [first, second] = fields?.pairs ?? [];
  if (!first) return [...items, nodeOf(indent, 'words', text.replace(/^(["'])(.*)\1$/, '$2'))];
  if (!second && /^(?:[|>]-?)?$/.test(first[1])) return [...items, nodeOf(indent, 'words', first[0])];
  return [...items, nodeOf(indent, 'fields', text, fields?.lead ?? '', fields?.pairs)];
}

/** Nests lines by their indents. A heading that is level with the fields below it holds them all the same. */
function nested(nodes: readonly Node[]): Node[] {
  const root = nodeOf(Number.NEGATIVE_INFINITY, 'item');
  const open = [{ node: root, indent: root.indent }];
  nodes.forEach((node, at) => {
    const next = nodes[at + 1];
    const heads =
      isTitle(node) && !/^[a-z]\w*$/.test(node.text) && next?.indent === node.indent && nodes[at - 1]?.kind !== 'item';
    const rank = heads ? (!at && next.kind === 'words' ? TITLE : node.indent - 0.25) : node.indent;
    const closes = isTitle(node) && node.indent === 0 ? Math.min(rank, -0.25) : rank;
    while (open.length > MAX_DEPTH || (open.at(-1)?.indent ?? root.indent) >= closes) open.pop();
    open.at(-1)?.node.children.push(node);
    open.push({ node, indent: rank });
  });
  return root.children;
}

const linesOf = ({ line, children }: Node): string[] => [line, ...children.flatMap(linesOf)];
const isLeaf = ({ kind, children }: Node): boolean => kind === 'words' && children.every(isLeaf);

/** A value under a heading. A short one is its key; a longer one is its caption, and may open with a name. */
function under(heading: string, value: unknown): Tree {
  if (cellPeriod(heading) || !/[,(:|–—]| - |(?:\S+ ){4}|(?:^| )(?!(?:19|20)\d\d\b)\d+\b/.test(heading))
    return { [heading]: value };
  const name = /^\p{Lu}[\p{L}&'.]*(?: (?:& )?\p{Lu}[\p{L}&'.]*)+(?= ?[,(|–—-])/u.exec(heading)?.[0];
  return { caption: heading, ...(name && { name }), data: value };
}

/** The records that some lines make. A key that comes again starts the next; a line of several fields is one by itself. */
function recordsOf(nodes: readonly Node[]): Tree {
  const records: Tree[] = [Object.create(null)];
  const inner: unknown[] = [];
  const [sentences, notes]: [string[], string[]] = [[], []];
  const put = (key: string, value: unknown): void => {
    if (key in (records.at(-1) ?? {})) records.push(Object.create(null));
    (records.at(-1) ?? {})[key] = value;
  };
  for (const node of nodes) {
    const { kind, text, pairs, children } = node;
    const [first] = pairs;
    const folded = children.every(isLeaf) || /^["']/.test(first?.[1] ?? '');
    if (kind === 'item') inner.push(dataOf(children));
    else if (!first && !children.length) (/\d/.test(text) ? sentences : notes).push(text);
    else if (!first) {
      const value = folded ? children.flatMap(linesOf).join('\n') : dataOf(children);
      const entry = under(text, value);
      if (text in entry) put(text, value);
      else inner.push(entry);
    } else if (pairs.length > 1 || !folded) {
      const record = { ...Object.fromEntries(pairs), ...(children.length > 0 && { data: dataOf(children) }) };
      if (text) inner.push(under(text, record));
      else inner.push(record);
    } else if (isSentence(node)) sentences.push(linesOf(node).join(' '));
    else put(first[0], [first[1], ...children.flatMap(linesOf)].join(' ').replace(/^(["'])(.*)\1$/, '$2'));
  }
  const [first = {}, second] = records;
  // Fields that only the first record has, and that come before its own, are about them all.
  const keys = Object.keys(first);
  const shared = second ? keys.slice(0, keys.indexOf(Object.keys(second)[0] ?? '')) : keys;
  const tree: Tree = Object.fromEntries(shared.map((key) => [key, first[key]]));
  for (const key of shared) delete first[key];
  const items = second ? [...records, ...inner] : inner;
  if (items.length) tree['items' in tree ? 'entries' : 'items'] = items;
  if (sentences.length) tree['text' in tree ? 'body' : 'text'] = `${sentences.join('\n')}\n`;
  if (notes.length) tree.footnote ??= notes.join('\n');
  return tree;
}

/** The data of some lines. Bullets with one field each are the fields of a record; other items make a list. */
function dataOf(nodes: readonly Node[]): unknown {
  const [only, second] = nodes;
  if (only?.kind === 'words' && !second && !only.children.length) return only.text;
  const isField = ({ children: [child, more] }: Node): boolean =>
    !more && child !== undefined && child.kind !== 'item' && (child.pairs.length > 0 || child.children.length > 0);
  if (nodes.every(({ kind }) => kind === 'item') && !nodes.some(isField))
    return nodes.map(({ children }) => dataOf(children));
  const listed = nodes.some(({ kind, children }) => kind === 'item' && children.length > 1);
  return recordsOf(nodes.flatMap((node) => (node.kind === 'item' && !listed ? node.children : node)));
}

/**
 * The data in lines of keys and values, as YAML, logs and plain reports have them; `undefined` where more of the figures
 * stand in sentences. `introduces`: a table follows, so that even one field says something.
 */
export function fromKeyLines(lines: readonly string[], introduces: boolean): unknown {
  const written = lines.filter((line) => line.trim() && !isRule(line));
  const keyed = written.filter((line) => /: |:\*|:$|=/.test(line)).length;
  if (!keyed || (keyed * 3 < written.length && !/^[a-z]\w*:|^- \w+:/.test(written[0] ?? ''))) return undefined;
  const nodes = written.flatMap(nodesOf);
  const values = nodes.flatMap(({ kind, text, pairs }, at) =>
    kind === 'words' && nodes[at - 1]?.kind === 'item' ? text : pairs.map(([, value]) => value),
  );
  const sentences = nodes.filter(
    (node) => isSentence(node) || (node.kind === 'words' && !isTitle(node) && !isSingle(node.text)),
  ).length;
  const enough = sentences ? values.filter(cellValue).length >= 2 * sentences : values.length > (introduces ? 0 : 1);
  return enough ? dataOf(nested(nodes)) : undefined;
}
