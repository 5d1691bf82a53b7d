import type { ComponentChildren } from 'preact';

export interface Column<Item> {
  readonly title: string;
  /** The least width in pixels, and its share of what is left over. */
  readonly width: number;
  readonly grows?: number;
  /** The column widens to hold the longest of these. */
  readonly fits?: (item: Item) => string;
  /** A narrow table leaves out such columns, the highest number first. */
  readonly spare?: number;
  readonly isNumber?: boolean;
  readonly hint?: string;
  readonly cell: (item: Item) => ComponentChildren;
  /** What it sorts by. Null comes last in both directions. */
  readonly key?: (item: Item) => number | string | null;
}

export interface Sorting {
  /** A column's title. */
  readonly by: string;
  readonly isDescending: boolean;
}

/** In pixels, by title: those that the user has set. */
export type Widths = Readonly<Partial<Record<string, number>>>;

const ROW_PADDING = 20;
/** With room for a text of the same length in wider letters. */
const CELL_PADDING = 20;
const LARGEST_SHARE = 0.45;
const MOST_MEASURED = 2000;

/** The columns that a table of this width shows, each as wide as it will be at least. */
export function laidOut<Item>(
  all: readonly Column<Item>[],
  items: readonly Item[],
  tableWidth: number,
  chosen: Widths,
): Column<Item>[] {
  const columns = all.map((column) => {
    const wanted = column.fits ? widthOfLongest(items, column.fits) + CELL_PADDING : 0;
    return { ...column, width: Math.max(column.width, Math.min(wanted, LARGEST_SHARE * tableWidth)) };
  });
  const spares = columns.filter(({ spare }) => spare).sort((a, b) => (b.spare ?? 0) - (a.spare ?? 0));
  for (const spare of spares)
    if (leastWidth(columns) + ROW_PADDING > tableWidth) columns.splice(columns.indexOf(spare), 1);
  return columns.map((column) => {
    const width = chosen[column.title];
    return width === undefined ? column : { ...column, width, grows: 0 };
  });
}

export function leastWidth(columns: readonly { readonly width: number }[]): number {
  return columns.reduce((sum, { width }) => sum + width, 0);
}

function widthOfLongest<Item>(items: readonly Item[], textOf: (item: Item) => string): number {
  const texts = [...items.slice(0, MOST_MEASURED), ...items.slice(-1)].map(textOf);
  const longest = texts.reduce((best, text) => (text.length > best.length ? text : best), '');
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  if (!context) return 0;
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  context.font = `${fontSize} ${fontFamily}`;
  return Math.ceil(context.measureText(longest).width);
}
