export interface Unit {
  readonly dimension: string;
  /** In the dimension's base unit. Several where usage differs, as for a month or a ton; the usual one first. */
  readonly sizes: readonly number[];
}

const DAY = 86_400;
const INCH = 0.0254;
const POUND = 453.59237;
const GALLON = 3.785411784;
const IMPERIAL_GALLON = 4.54609;

type Row = readonly [names: string, ...sizes: number[]];

/** Names are in the singular, unless the plural is irregular. */
const TABLE: Readonly<Record<string, readonly Row[]>> = {
  time: [
    ['millisecond ms', 0.001],
    ['second sec s', 1],
    ['minute min', 60],
    ['hour hr h', 3600],
    ['day', DAY],
    ['week', 7 * DAY],
    ['fortnight', 14 * DAY],
  ],
  // A month is no fixed number of days, so the calendar's units are kept apart from the clock's.
  calendar: [
    ['month', 1],
    ['year yr', 12],
    ['decade', 120],
    ['century centuries', 1200],
  ],
  length: [
    ['nanometer nanometre nm', 1e-9],
    ['millimeter millimetre mm', 0.001],
    ['centimeter centimetre cm', 0.01],
    ['decimeter decimetre dm', 0.1],
    ['meter metre m', 1],
    ['kilometer kilometre km', 1000],
    ['inch inches', INCH],
    ['foot feet ft', 12 * INCH],
    ['yard yd', 36 * INCH],
    ['mile mi', 63_360 * INCH],
  ],
  mass: [
    ['milligram mg', 0.001],
    ['gram g', 1],
    ['kilogram kilo kg', 1000],
    ['tonne', 1e6],
    ['ton', 2000 * POUND, 2240 * POUND, 1e6],
    ['ounce oz', POUND / 16],
    ['pound lb', POUND],
  ],
  volume: [
    ['milliliter millilitre ml mL', 0.001],
    ['liter litre L', 1],
    ['teaspoon tsp', GALLON / 768, 0.005],
    ['tablespoon tbsp', GALLON / 256, 0.015],
    ['cup', GALLON / 16, 0.24, 0.25],
    ['pint', GALLON / 8, IMPERIAL_GALLON / 8],
    ['quart', GALLON / 4, IMPERIAL_GALLON / 4],
    ['gallon gal', GALLON, IMPERIAL_GALLON],
  ],
  money: [
    ['cent', 0.01],
    ['dollar USD', 1],
  ],
  energy: [
    ['joule J', 1],
    ['kilojoule kJ', 1000],
  ],
  pressure: [
    ['pascal Pa', 1],
    ['kilopascal kPa', 1000],
    ['atm', 101_325],
    ['mmHg torr', 101_325 / 760],
  ],
  data: [
    ['kilobyte KB kB', 1e3, 2 ** 10],
    ['megabyte MB', 1e6, 2 ** 20],
    ['gigabyte GB', 1e9, 2 ** 30],
    ['terabyte TB', 1e12, 2 ** 40],
  ],
};

const UNITS = new Map(
  Object.entries(TABLE).flatMap(([dimension, rows]) =>
    rows.flatMap(([names, ...sizes]) => {
      const unit: Unit = { dimension, sizes };
      return names.split(' ').map((name) => [name, unit] as const);
    }),
  ),
);

/** Case matters only in symbols: "Feet" is a unit, but "M" is not "m". */
export function unitNamed(name: string): Unit | null {
  const word = name.length > 2 ? name.toLowerCase() : name;
  return (
    UNITS.get(name) ?? UNITS.get(word) ?? (word.length > 2 ? UNITS.get(word.replace(/s$/, '')) : null) ?? null
  );
}
