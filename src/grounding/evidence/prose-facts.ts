import { CLOSENESS, type Figure, type Layer, readFigures } from '../figures/figures';
import { hasNumberWord } from '../language/number-words';
import { readPassage } from '../language/passage';
import { isDated, NO_PERIOD, type Period, within } from '../language/period';
import { isMeasure, properNames, type Word } from '../language/terms';
import { type Fact, innerScope, type Ledger, type Name, type Scope } from './fact';
import { CHANGE, type Label, NO_LABEL, namesMetric } from './label';

const MAX_QUOTE = 60;
/** The time of a turn in a transcript. */
const STAMP = /^\[?\d\d?:\d\d(?::\d\d)?\]? /gm;
/** What a line or sentence is about, or who speaks it: "Option A: …", "Dana (Acme): …". */
const LEAD = /^[\s*-]*(\p{Lu}[\p{L}\d&' -]{0,40}?)(?: \([^()]{1,40}\))?\**:\** /u;
const SPOKEN = /\b(?:I|[Ww]e|[Oo]ur|[Yy]ou)\b/;
const FROM = /\b(?:from|was) (?:about )?$/;

function labelOf(text: string, layers: readonly Layer[], extra: readonly string[] = []): Label {
  const terms = new Set(extra);
  for (const { words } of layers) for (const { term } of words) if (term) terms.add(term);
  return { text, terms: [...terms], aliases: [], period: NO_PERIOD };
}

/** The name that a sentence opens with or stands under. One capitalised word is a name only as a heading or an actor. */
function subjectOf(text: string, { layers, heading }: Figure): Word[] {
  for (const { words, aside, closeness } of layers) {
    const isHeading = heading !== undefined && closeness === CLOSENESS.heading;
    if (aside || (closeness <= CLOSENESS.paragraph && !isHeading)) continue;
    const [name = []] = properNames(words);
    const [first, last] = [name[0], name.at(-1)];
    if (!first || !last || /^(?:Dear|Hi|Hello)$/.test(first.text) || name.some(({ term }) => isMeasure(term))) continue;
    const opens = /(?:^|\n|[.;] |\band )[\s*#-]*$/.test(text.slice(Math.max(0, first.start - 8), first.start));
    const acts = /^ (?:had|has|pays|paid|reported|posted|booked|spent|employs|signed|bought)\b/.test(
      text.slice(last.end, last.end + 10),
    );
    if (opens && (name.length > 1 || acts || (isHeading && words.length === 1))) return name;
  }
  return [];
}

/** The name before the colon of a sentence that lists several figures, or the speaker of a turn. */
function leadOf(ledger: Ledger, text: string, { sentence }: Figure, count: number): Name | undefined {
  const words = text.slice(sentence.start, Math.min(sentence.end, sentence.start + 300));
  const name = LEAD.exec(words)?.[1];
  if (!name) return undefined;
  if (SPOKEN.test(words)) return { field: 'speaker', text: name };
  const label = ledger.label(name);
  const isOwner = count > 1 && label.terms.length > 0 && label.period === NO_PERIOD && !namesMetric(label);
  return isOwner ? { field: 'subject', text: name } : undefined;
}

function factOf(text: string, figure: Figure, key: Label, parent: Scope, lead?: Name): Fact {
  const { layers, timing, reach, change, direction, digits } = figure;
  const says = ({ words, aside }: Layer): boolean => !aside && words.some(({ term }) => term && term !== CHANGE);
  // A figure with no words of its own ("up from $5M") is about the nearest that there are.
  const nearest = layers.slice(1).find((layer) => layer.closeness >= CLOSENESS.heading && says(layer));
  const quote = text.slice(
    Math.max(reach.start, figure.start - MAX_QUOTE),
    Math.min(reach.end, figure.end + MAX_QUOTE),
  );
  const [period] = timing.periods.length === 1 && (timing.explicit || !timing.back) ? timing.periods : [];
  // In "up to 7% from 5%" the second figure is the earlier one, though no period says so.
  const former = !period && figure.baseline && FROM.test(text.slice(Math.max(0, figure.start - 12), figure.start));
  const own: Period = {
    ...period,
    ...(former && { back: 'period' }),
    ...(timing.basis && { basis: timing.basis }),
    ...(timing.back && timing.explicit && { back: timing.back }),
  };
  const unplaced = (timing.periods.length > 1 && timing.explicit) || (!period && (figure.baseline || timing.back));
  // A note of 12 November lends its year to "October", but not its month to "2026".
  const frame =
    former || figure.date
      ? NO_PERIOD
      : parent.period.day && (isDated(own) || own.window)
        ? { year: parent.period.year }
        : parent.period;
  const name = subjectOf(text, figure);
  const subject = name.length ? { field: 'subject', text: name.map((word) => word.text).join(' ') } : undefined;
  const measure = nearest ? [{ ...nearest, words: nearest.words.filter((word) => !name.includes(word)) }] : [];
  const scope = innerScope(parent, {
    prose: true,
    names: [lead ?? subject].filter((it) => it !== undefined),
    subjects: [],
    surroundings: [
      ...parent.surroundings,
      ...parent.subjects,
      key,
      labelOf(
        '',
        layers.filter(({ closeness }) => closeness >= CLOSENESS.nearby),
      ),
    ],
    period: unplaced && !own.back ? NO_PERIOD : within(frame, own),
    incidental: !timing.explicit,
  });
  return {
    value: change && direction ? Math.abs(digits) * direction : digits,
    key: labelOf(quote.replace(/^[\s,;:()*-]+|[\s.,;:]+$/g, ''), measure, change ? [CHANGE] : []),
    scope,
    unit: figure.unit,
    scale: figure.scale,
    signed: direction !== undefined,
    date: figure.date,
  };
}

/** Adds the figures of running text as facts, read as an answer's are. */
export function readProse(ledger: Ledger, key: Label, whole: string, scope: Scope): void {
  const text = ledger.excerpt(whole).replace(STAMP, '');
  if (!/\d/.test(text) && !hasNumberWord(text)) return;
  const passage = readPassage(text, ledger.glossary);
  const path = [scope.path, key === NO_LABEL ? '' : key.text].filter(Boolean).join('.');
  // Under "amounts in thousands", a sentence may or may not follow the note.
  const inner = innerScope(scope, {
    path,
    scaleUnknown: scope.scale !== undefined || /\bin (?:thousands|millions)\b/i.test(text) || undefined,
  });
  const figures = readFigures(passage);
  const counts = new Map<number, number>();
  for (const { sentence } of figures) counts.set(sentence.start, (counts.get(sentence.start) ?? 0) + 1);
  for (const figure of figures) {
    const lead = leadOf(ledger, text, figure, counts.get(figure.sentence.start) ?? 0);
    ledger.facts.push(factOf(text, figure, key, inner, lead));
  }
}
