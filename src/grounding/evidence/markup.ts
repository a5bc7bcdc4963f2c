type Tree = Record<string, unknown>;

const XML_TOKEN = /<(\/?)([A-Za-z][\w:.-]{0,60})([^<>]{0,2000})>([^<]*)/g;
const ATTRIBUTE = /(?<![\w.-])([A-Za-z][\w.-]{0,60})=(?:"([^"]*)"|'([^']*)')/g;
const ENTITY = /&(?:#(\d{1,5})|#x([\da-f]{1,4})|([a-z]{2,6}));/gi;
const ENTITIES = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' },
    ...{ euro: '€', pound: '£', yen: '¥', minus: '-', ndash: '–', mdash: '—' },
  }),
);
const CELL = /<t[dh]\b[^<>]{0,500}>((?:(?!<\/?t[dhr]\b).){0,5000})/gi;
/** What psql and mysql print over each record of an expanded result. */
const RECORD_RULE = /^(?:-\[ RECORD \d+ \].*|\*{3,} \d+\. row \*{3,})$/gm;

const decoded = (text: string): string =>
  text.replace(ENTITY, (entity, decimal?: string, hex?: string, name?: string) =>
    name ? (ENTITIES.get(name) ?? entity) : String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number(decimal)),
  );

/** Puts a value under a key; a key that comes again makes a list. */
function put(tree: Tree, key: string, value: unknown): void {
  const known = tree[key];
  if (Array.isArray(known)) known.push(value);
  else tree[key] = known === undefined ? value : [known, value];
}

/** The data of an XML document; `undefined` for any other text. */
export function fromXml(text: string): Tree | undefined {
  if (!/^\s*</.test(text) || !/>\s*$/.test(text.slice(-20))) return undefined;
  const root: Tree = Object.create(null);
  const open = [root];
  for (const [, closes, name = '', attributes = '', written = ''] of text.matchAll(XML_TOKEN)) {
    if (closes && open.length > 1) open.pop();
    const parent = open.at(-1) ?? root;
    const content = decoded(written.trim());
    if (closes) {
      if (content) put(parent, 'text', content);
      continue;
    }
    const element: Tree = Object.create(null);
    for (const [, key = '', double, value = double] of attributes.matchAll(ATTRIBUTE))
      element[key] = decoded(value ?? '');
    const bare = content && !attributes.trim();
    if (content && !bare) element.value = content;
    put(parent, name, bare ? content : element);
    if (!attributes.endsWith('/')) open.push(bare ? parent : element);
  }
  return Object.keys(root).length ? root : undefined;
}

/** HTML as plain text, with its tables and headings in Markdown's form. */
function withoutHtml(text: string): string {
  if (!/<(?:t[dh]|p|div|li|dt|br)\b[^<>]{0,500}>/i.test(text)) return text;
  // Outside its tags, the lines of a fragment are meant as lines.
  const [first, last] = [text.indexOf('<'), text.lastIndexOf('>')];
  const plain = (text.slice(0, first) + text.slice(first, last).replace(/\s+/g, ' ') + text.slice(last))
    .replace(CELL, (_, content: string) => `| ${content.replace(/<[^<>]*>/g, ' ')}`)
    .replace(/<\/tr> ?/gi, ' |\n')
    .replace(/<\/dt> ?/gi, ': ')
    .replace(/<\/?(?:table|p|div|li|h[1-6]|br|caption|dt)\b[^<>]{0,500}> ?/gi, '\n')
    .replace(/<\/?[a-z][^<>]{0,500}>/gi, '');
  return decoded(plain);
}

/** A text without what only dresses it: HTML, a byte order mark, drawn boxes and the layout of expanded records. */
export function withoutMarkup(written: string): string {
  const text = withoutHtml(written)
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF?(?:sep=.\n)?/, '')
    .replaceAll('\u00a0', ' ');
  if (text.search(RECORD_RULE) >= 0) return text.replace(RECORD_RULE, '').replace(/^ *(\w+) *[|:] /gm, '$1: ');
  return /[─-╿]/.test(text)
    ? text
        .replace(/^shape: .*/, '')
        .replace(/[│┃║┆┊]/g, '|')
        .replace(/[─-╿]/g, '-')
    : text;
}
