import { unwrapJson } from '../../model/json';
import { cellValue } from './cells';

type Tree = Record<string, unknown>;

const PYTHON_TOKEN = /Decimal\('([^'\n]*)'\)|'([^'\n]*)'|"[^"\n]*"|\b(?:None|True|False)\b/g;
const XML_TOKEN = /<(\/?)([A-Za-z][\w:.-]{0,60})([^<>]{0,2000})>([^<]*)/g;
const ASSIGNMENT = /(?<![\w.-])([A-Za-z][\w.-]{0,60})=(?:"([^"]*)"|([^\s,;"]+(?:,\d{3})*))/g;
const KEY_LINE = /^( *)([-*] +)?([A-Za-z][^:,]{0,60}):(?: +(.*))?$/;

/** Puts a value under a key; a key that comes again makes a list. */
function put(tree: Tree, key: string, value: unknown): void {
  const known = tree[key];
  if (Array.isArray(known)) known.push(value);
  else tree[key] = known === undefined ? value : [known, value];
}

const emptyTree = (): Tree => Object.create(null);
const assignments = (text: string): [string, string][] =>
  [...text.matchAll(ASSIGNMENT)].map(([, key = '', quoted, bare = '']) => [key, quoted ?? bare]);

/** JSON behind a few words of preamble, or what Python prints for a dict. */
function fromLooseJson(text: string): unknown {
  const start = text.slice(0, 120).search(/[[{]/);
  if (start < 0 || /[$€£%]/.test(text.slice(0, start))) return undefined;
  const body = text.slice(start);
  const asJson = (token: string, decimal?: string, quoted = decimal): string =>
    quoted !== undefined ? JSON.stringify(quoted) : token.startsWith('"') ? token : 'null';
  const json = unwrapJson(/^[[{\s]{1,20}'/.test(body) ? body.replace(PYTHON_TOKEN, asJson) : body);
  return typeof json === 'string' ? undefined : start ? [text.slice(0, start), json] : json;
}

function fromXml(text: string): unknown {
  if (!/^\s*</.test(text) || !/>\s*$/.test(text.slice(-20))) return undefined;
  const root = emptyTree();
  const open = [root];
  for (const [, closes, name = '', attributes = '', content = ''] of text.matchAll(XML_TOKEN)) {
    if (closes && open.length > 1) open.pop();
    const parent = open.at(-1) ?? root;
    if (closes) {
      if (content.trim()) put(parent, 'text', content.trim());
      continue;
    }
    const element = Object.assign(emptyTree(), Object.fromEntries(assignments(attributes)));
    const bare = content.trim() && !attributes.trim();
    if (content.trim() && !bare) element.value = content.trim();
    put(parent, name, bare ? content.trim() : element);
    if (!attributes.endsWith('/')) open.push(bare ? parent : element);
  }
  return Object.keys(root).length ? root : undefined;
}

/** Lines of `key=value` pairs, as logs have them. */
function fromAssignments(lines: readonly string[]): unknown {
  const isPairs = (line: string): boolean => line.includes('=') && /^[\s,;]*$/.test(line.replace(ASSIGNMENT, ''));
  if (!lines.every(isPairs)) return undefined;
  const records = lines.map(assignments);
  return records.every(({ length }) => length === 1)
    ? Object.fromEntries(records.flat())
    : records.map((pairs) => Object.fromEntries(pairs));
}

/** Indented `key: value` lines, as in YAML or a plain report, where a value is one number or has none. */
function fromKeyLines(lines: readonly string[]): unknown {
  if (lines.length < 2 || !lines.every((line) => KEY_LINE.test(line))) return undefined;
  const root = emptyTree();
  const open = [{ indent: -1, tree: root }];
  for (const line of lines) {
    const [, spaces = '', dash = '', key = '', written = ''] = KEY_LINE.exec(line) ?? [];
    const value = written.trim().replace(/^(["'])(.*)\1$/, '$2');
    if (/[$€£%]/.test(value) && !cellValue(value)) return undefined;
    const indent = spaces.length + dash.length;
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const parent = open.at(-1)?.tree ?? root;
    // A key that comes again starts the next record of a list.
    parent.items ??= [emptyTree()];
    const records = parent.items as Tree[];
    if (key in (records.at(-1) ?? {})) records.push(emptyTree());
    const child = value || emptyTree();
    (records.at(-1) ?? parent)[key] = child;
    if (typeof child !== 'string') open.push({ indent, tree: child });
  }
  return root;
}

/** The data that a text spells out as loose JSON, XML or keys and values; `undefined` for any other text. */
export function structureIn(text: string): unknown {
  if (!/[[{<=]|:.*\n/.test(text)) return undefined;
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  return fromLooseJson(text) ?? fromXml(text) ?? fromAssignments(lines) ?? fromKeyLines(lines);
}

/** HTML as plain text, with its tables in Markdown's form. Any other text comes back unchanged. */
export function withoutHtml(text: string): string {
  if (!/<(?:table|p|div|li|h[1-6]|br)\b[^<>]{0,500}>/i.test(text)) return text;
  return text
    .replace(/\s+/g, ' ')
    .replace(/<t[dh]\b[^<>]{0,500}>/gi, '| ')
    .replace(/<\/tr> ?/gi, ' |\n')
    .replace(/<\/?(?:table|p|div|li|h[1-6]|br|caption)\b[^<>]{0,500}> ?/gi, '\n')
    .replace(/<\/?[a-z][^<>]{0,500}>/gi, '')
    .replaceAll('&nbsp;', ' ')
    .replaceAll('&amp;', '&');
}
