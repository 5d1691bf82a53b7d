export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);

/** Pattern source for a month's name. */
export const MONTH = String.raw`\b(?:${MONTHS.join('|')}|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)`;
const DAY = String.raw`\b\d{1,2}(?:st|nd|rd|th)?\b`;
const YEAR = String.raw`(?:,? \d{4}\b)?(?!,? \d)`;

/** Pattern source for a weekday's name. */
export const WEEKDAY = String.raw`\b(?:${WEEKDAYS.join('|')})\b`;
/** Pattern source for "March 5, 2021", "5 March", "03/05/2021" or "2021-03-05". */
export const DATE = String.raw`(?:${MONTH} ${DAY}${YEAR}|${DAY} (?:of )?${MONTH}(?![a-z])${YEAR}|\b\d{1,2}/\d{1,2}/\d{4}\b|\b\d{4}-\d\d-\d\d\b)`;

export interface Day {
  /** Midnight, UTC. */
  readonly time: number;
  readonly hasYear: boolean;
}

/** Reads text that matches `DATE`. Null if there is no such day. */
export function readDate(text: string, isDayFirst: boolean, defaultYear: number): Day | null {
  const year = /\d{4}/.exec(text)?.[0];
  const [first = 0, second = 0] = (text.replace(/\d{4}/, '').match(/\d+/g) ?? []).map(Number);
  const named = MONTHS.findIndex((name) => text.toLowerCase().includes(name.slice(0, 3).toLowerCase())) + 1;
  const [month, day] =
    named > 0 ? [named, first] : isDayFirst && text.includes('/') ? [second, first] : [first, second];
  const date = new Date(Date.UTC(Number(year ?? defaultYear), month - 1, day));
  return date.getUTCMonth() === month - 1 ? { time: date.getTime(), hasYear: year !== undefined } : null;
}

/** Null where people would disagree, as on a month after 31 January. */
export function shifted(day: Day, amount: number, unit: string): Date | null {
  const date = new Date(day.time);
  const dayOfMonth = date.getUTCDate();
  const isByDays = unit === 'day' || unit === 'week';
  if (isByDays) date.setUTCDate(dayOfMonth + amount * (unit === 'week' ? 7 : 1));
  else date.setUTCMonth(date.getUTCMonth() + amount * (unit === 'year' ? 12 : 1));
  const isInRange = date.getUTCFullYear() >= 1000 && date.getUTCFullYear() <= 9999;
  return isInRange && (isByDays || date.getUTCDate() === dayOfMonth) ? date : null;
}

/** The date in the style of the model text. */
export function writtenLike(model: string, date: Date): string {
  const iso = date.toISOString().slice(0, 'YYYY-MM-DD'.length);
  const [year = '', month = '', day = ''] = iso.split('-');
  if (/^\d{4}-/.test(model)) return iso;
  if (model.includes('/'))
    return parseInt(model, 10) > 12 ? `${day}/${month}/${year}` : `${month}/${day}/${year}`;
  const name = MONTHS[date.getUTCMonth()] ?? '';
  const dayAndMonth = /^\d/.test(model) ? `${Number(day)} ${name}` : `${name} ${Number(day)}`;
  return dayAndMonth + (/,? (?=\d{4})/.exec(model)?.[0].concat(year) ?? '');
}
