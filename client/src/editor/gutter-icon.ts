import { greenness, type Mark, type MarkKind, markText } from '../../../server/src/protocol/marks';

export type Background = 'light' | 'dark';

/** Gutter icons are images, which cannot read a theme's colours. These match the ones we contribute. */
const PALETTES = {
  light: { error: '#c4262e', warning: '#8a6100', sound: '#22763a', neutral: '#616161', onFill: '#ffffff' },
  dark: { error: '#ff7b72', warning: '#e3b341', sound: '#73c991', neutral: '#a6a6a6', onFill: '#161616' },
} as const;

const FAINT = 0.5;
const TINT = 0.14;

/** Drawn as strokes in a box 6 wide, since no font is sure to have them at this size. */
const SHAPES: Readonly<Record<MarkKind, string>> = {
  error: 'M.8 7.6l4.4 4.8M5.2 7.6l-4.4 4.8',
  warning: 'M.8 7.6l4.4 4.8M5.2 7.6l-4.4 4.8',
  suspect: 'M1.2 8.2a1.8 1.8 0 1 1 2.8 1.5c-.7.4-1 .7-1 1.3M3 13.3v.1',
  inherited: 'M.6 6v5h5M3.6 8.8l2.2 2.2-2.2 2.2',
  corrected: 'M1 8.4a2.5 2.5 0 1 1-.3 2.8M.7 6.4v2.2h2.2',
  neutral: 'M.8 10a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0',
  uncertain: 'M2.4 10a.6 .6 0 1 0 1.2 0a.6 .6 0 1 0-1.2 0',
  sound: 'M.5 10.4l1.7 2.1 3.1-5.2',
  unscored: 'M.5 10h5',
};

/**
 * A square SVG with the mark's shape and number. An error is filled, a warning outlined, and a stand-in score faint.
 * A line number of three digits starts at the square's very edge, so the mark stops short of that, on a ground of its own.
 */
export function gutterIcon(mark: Mark, background: Background): string {
  const { kind, points } = mark;
  const palette = PALETTES[background];
  const isFramed = kind === 'error' || kind === 'warning';
  const tone =
    isFramed || kind === 'suspect'
      ? palette[kind === 'error' ? kind : 'warning']
      : mix(palette.neutral, palette.sound, kind === 'sound' ? greenness(mark) : 0);
  const ink = kind === 'error' ? palette.onFill : tone;
  const ground = `<rect x=".4" y="3" width="17" height="14" rx="3" stroke="${isFramed ? tone : 'none'}" stroke-width=".8" fill="${tone}" fill-opacity="${kind === 'error' ? 1 : TINT}"/>`;
  const placement = points === null ? 'translate(4.7 -4) scale(1.4)' : 'translate(1.2 1.5) scale(.85)';
  // At this size a dot before the number would read as a decimal point.
  const isBare = kind === 'uncertain' && points !== null;
  const isFaint = mark.isStandIn && kind !== 'error' && points !== null;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20" opacity="${isFaint ? FAINT : 1}">`,
    `<title>${markText(mark)}${isFaint ? ' built-in' : ''}</title>`,
    isFramed || points !== null ? ground : '',
    isBare
      ? ''
      : `<path d="${SHAPES[kind]}" transform="${placement}" fill="none" stroke="${ink}" stroke-width="${points === null ? 1 : 1.4}" stroke-linecap="round" stroke-linejoin="round"/>`,
    points === null ? '' : digits(points, ink, isBare),
    '</svg>',
  ].join('');
}

function digits(points: number, ink: string, isBare: boolean): string {
  const font = `font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" font-size="11" font-weight="${isBare ? 400 : 700}"`;
  return `<text x="${isBare ? 8.9 : 11.7}" y="13.9" text-anchor="middle" ${font} textLength="${points < 10 ? 6 : isBare ? 12 : 10.2}" lengthAdjust="spacingAndGlyphs" fill="${ink}">${points}</text>`;
}

function mix(from: string, to: string, share: number): string {
  const channel = (colour: string, at: number): number => parseInt(colour.slice(at, at + 2), 16);
  const mixed = [1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share));
  return `rgb(${mixed.join()})`;
}
