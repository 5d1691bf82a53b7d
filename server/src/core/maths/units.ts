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
    ['msec', 0.001],
    ['sec', 1],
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
    ['angstrom Å', 1e-10],
    ['micron', 1e-6],
    ['inch inches', INCH],
    ['foot feet ft', 12 * INCH],
    ['yard yd', 36 * INCH],
    ['mile mi', 63_360 * INCH],
  ],
  mass: [
    ['kilo', 1000],
    ['tonne', 1e6],
    ['ton', 2000 * POUND, 2240 * POUND, 1e6],
    ['ounce oz', POUND / 16],
    ['pound lb', POUND],
    ['stone', 14 * POUND],
  ],
  volume: [
    ['teaspoon tsp', GALLON / 768, 0.005],
    ['tablespoon tbsp', GALLON / 256, 0.015],
    ['cup', GALLON / 16, 0.24, 0.25],
    ['pint', GALLON / 8, IMPERIAL_GALLON / 8],
    ['quart', GALLON / 4, IMPERIAL_GALLON / 4],
    ['gallon gal', GALLON, IMPERIAL_GALLON],
  ],
  'length^2': [
    ['acre', 43_560 * (12 * INCH) ** 2],
    ['hectare', 1e4],
  ],
  'data time^-1': [
    ['Mbps', 1e6 / 8],
    ['Gbps', 1e9 / 8],
  ],
  money: [
    ['cent', 0.01],
    ['dollar USD', 1],
  ],
  energy: [
    ['erg', 1e-7],
    ['Btu BTU', 1055.06],
  ],
  pressure: [
    ['bar', 1e5],
    ['psi', 6894.757],
    ['atm', 101_325],
    ['mmHg torr', 101_325 / 760],
  ],
  speed: [
    ['mph', (63_360 * INCH) / 3600],
    ['kph', 1000 / 3600],
  ],
  data: [
    ['bit', 1 / 8],
    ['byte', 1],
    ['kilobyte KB kB', 1e3, 2 ** 10],
    ['megabyte MB', 1e6, 2 ** 20],
    ['gigabyte GB', 1e9, 2 ** 30],
    ['terabyte TB', 1e12, 2 ** 40],
  ],
};

const PREFIXES: readonly (readonly [word: string, symbols: string, size: number])[] = [
  ['', '', 1],
  ['nano', 'n', 1e-9],
  ['micro', 'µ μ', 1e-6],
  ['milli', 'm', 1e-3],
  ['kilo', 'k', 1e3],
  ['mega', 'M', 1e6],
  ['giga', 'G', 1e9],
];
const SMALL_PREFIXES: typeof PREFIXES = [
  ['centi', 'c', 0.01],
  ['deci', 'd', 0.1],
];

/** The units that take a prefix. */
const METRIC: readonly (readonly [dimension: string, words: string, symbols: string, size: number])[] = [
  ['time', 'second', 's', 1],
  ['length', 'meter metre', 'm', 1],
  ['mass', 'gram', 'g', 1],
  ['volume', 'liter litre', 'L', 1],
  ['energy', 'joule', 'J', 1],
  ['energy', 'electronvolt', 'eV', 1.602176634e-19],
  ['energy', 'calorie', 'cal', 4.184],
  ['energy', 'watt-hour', 'Wh', 3600],
  ['pressure', 'pascal', 'Pa', 1],
  ['frequency', 'hertz', 'Hz', 1],
  ['power', 'watt', 'W', 1],
  ['force', 'newton', 'N', 1],
  ['voltage', 'volt', 'V', 1],
  ['current', 'ampere amp', 'A', 1],
  ['resistance', 'ohm', 'Ω', 1],
  ['substance', 'mole', 'mol', 1],
];

const UNITS: ReadonlyMap<string, Unit> = new Map([
  ...Object.entries(TABLE).flatMap(([dimension, rows]) =>
    rows.flatMap(([names, ...sizes]) => entriesOf(names.split(' '), { dimension, sizes })),
  ),
  ...METRIC.flatMap(withPrefixes),
]);

function withPrefixes([dimension, words, symbol, size]: (typeof METRIC)[number]): [string, Unit][] {
  const prefixes =
    dimension === 'length' || dimension === 'volume' ? [...PREFIXES, ...SMALL_PREFIXES] : PREFIXES;
  return prefixes.flatMap(([prefix, marks, factor]) => {
    const symbols = marks.split(' ').map((mark) => mark + symbol);
    // A calorie on a food label is a thousand of the chemist's.
    const sizes = words === 'calorie' && factor === 1 ? [size, size * 1000] : [size * factor];
    const names = [
      ...words.split(' ').map((word) => prefix + word),
      ...symbols,
      ...(symbols[0] === 'mL' ? ['ml'] : []),
    ];
    return entriesOf(names, { dimension, sizes });
  });
}

function entriesOf(names: readonly string[], unit: Unit): [string, Unit][] {
  return names.map((name) => [name, unit]);
}

/** Case matters only in symbols: "Feet" is a unit, but "M" is not "m". */
export function unitNamed(name: string): Unit | null {
  const word = name.length > 2 ? name.toLowerCase() : name;
  return (
    UNITS.get(name) ?? UNITS.get(word) ?? (word.length > 2 ? UNITS.get(word.replace(/s$/, '')) : null) ?? null
  );
}

/** Those of a dimension that have no metric prefix. */
export function customarySizes(dimension: string): number[] {
  return TABLE[dimension]?.flatMap(([, ...sizes]) => sizes) ?? [];
}

/** Units as they are written after an amount, such as "km/h" or "square feet". */
export interface Measure extends Unit {
  readonly units: readonly Unit[];
}

/** Null unless the words open with a unit. Those after it that are none are passed over, as in "cups of flour". */
export function measureOf(words: string): Measure | null {
  const factors = [
    ...words.matchAll(/(?:(\/|\bper )|\b(sq(?:uare)?|cubic) )? ?([a-zµμÅΩ]+)(?:\^\(?(-?\d)\)?|([²³]))?/gi),
  ];
  const known = factors.flatMap(([, per, shape, name = '', exponent, raised], index) => {
    const unit = index === 0 || per ? unitNamed(name) : null;
    const power = shape ? (/^c/i.test(shape) ? 3 : 2) : Number(exponent ?? raised?.normalize('NFKD') ?? 1);
    return unit ? { unit, power: per ? -power : power, index } : [];
  });
  if (known[0]?.index !== 0) return null;
  const usages = Math.max(...known.map(({ unit }) => unit.sizes.length));
  return {
    units: known.map(({ unit }) => unit),
    dimension: known.map(({ unit, power }) => unit.dimension + (power === 1 ? '' : `^${power}`)).join(' '),
    sizes: Array.from({ length: usages }, (_, usage) =>
      known.reduce((size, { unit, power }) => size * (unit.sizes[usage] ?? unit.sizes[0] ?? 1) ** power, 1),
    ),
  };
}
