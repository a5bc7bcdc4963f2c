const MAX_ENTRIES = 20_000;
const MAX_KEY_LENGTH = 300;
/** Stands for a result of `undefined`, so that one look-up tells it from a text not seen before. */
const NOTHING = Symbol();

/** A function of short texts that works each one out once. It forgets everything when full, so memory stays bounded. */
export function remembered<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result | typeof NOTHING>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return (known === NOTHING ? undefined : known) as Result;
    const result = compute(text);
    if (results.size >= MAX_ENTRIES) results.clear();
    if (text.length <= MAX_KEY_LENGTH) results.set(text, result === undefined ? NOTHING : result);
    return result;
  };
}

/** A function that works out each distinct key once. */
export function cached<Key, Value>(): (key: Key, make: () => Value) => Value {
  const values = new Map<Key, Value>();
  return (key, make) => {
    let value = values.get(key);
    if (value === undefined) {
      value = make();
      values.set(key, value);
    }
    return value;
  };
}
