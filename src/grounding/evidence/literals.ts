/** A value that a text spells out, and where it stops. */
export interface Literal {
  readonly value: unknown;
  readonly end: number;
}

/** A bracket being read: what it holds so far, and the key that waits for a value. */
interface Bracket {
  readonly opener: string;
  readonly items: unknown[];
  readonly fields: [string, unknown][];
  key?: string;
}

const TOKEN =
  /[\s,]*(?:([[{]|[\w.]{0,60}\()|([\]})])|(?:"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'([^'\\\n]*(?:\\.[^'\\\n]*)*)'|([\w.+-]+|<[^<>\n]{1,80}>)(?= *[:=,\]})\n]))( *[:=])?)/y;
const ESCAPE = /\\(?:u([\da-f]{4})|(.))/gi;
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };
const MAX_DEPTH = 64;

/** Where a list, a dict or a printed object begins. */
export const LITERAL_START = /[[{]\s*(?:["'{[(]|$)|\{ ?\w+: |\[?\b[A-Z]\w{0,40}\(\w+=/;

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (_, code?: string, letter = '') =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
  );

function bareValue(word: string): unknown {
  if (/^(?:none|null|nan|nat|undefined|true|false|<.*)$/i.test(word)) return null;
  return Number.isNaN(Number(word)) ? word : Number(word);
}

/** What a bracket stands for. `Decimal('5')` is its content, and `date(2026, 3, 9)` a day. */
function closed({ opener, items, fields }: Bracket): unknown {
  if (/date(?:time)?\($/.test(opener) && items.length > 2)
    return items
      .slice(0, 3)
      .map((part) => String(part).padStart(2, '0'))
      .join('-');
  if (opener === '{' || (fields.length && opener !== '[')) return Object.fromEntries(fields);
  return opener.length > 1 && items.length === 1 ? items[0] : items;
}

function add(bracket: Bracket, value: unknown): void {
  if (bracket.key === undefined) bracket.items.push(value);
  else bracket.fields.push([bracket.key, value]);
  bracket.key = undefined;
}

/** Reads JSON, or data as Python or JavaScript prints it, from `start` on. Of data that was cut off, it reads what is whole. */
export function literalAt(text: string, start: number): Literal | undefined {
  const open: Bracket[] = [];
  let [end, values] = [start, 0];
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text); token && open.length < MAX_DEPTH; token = TOKEN.exec(text)) {
    const [, opener, closer, double, quoted = double, word = '', assigns] = token;
    const inner = open.at(-1);
    end = TOKEN.lastIndex;
    if (opener) open.push({ opener, items: [], fields: [] });
    else if (!inner) return undefined;
    else if (closer) {
      open.pop();
      const outer = open.at(-1);
      if (!outer) return values ? { value: closed(inner), end } : undefined;
      add(outer, closed(inner));
    } else if (assigns) inner.key = quoted === undefined ? word : unescaped(quoted);
    else {
      add(inner, quoted === undefined ? bareValue(word) : unescaped(quoted));
      values++;
    }
  }
  if (values < 2) return undefined;
  const root = open.reduceRight((inner, outer) => {
    add(outer, closed(inner));
    return outer;
  });
  return { value: closed(root), end };
}
