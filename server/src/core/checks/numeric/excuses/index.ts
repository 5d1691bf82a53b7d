import { amounts } from './amounts';
import type { Excuse } from './excuse';
import { setting } from './setting';
import { shorthand } from './shorthand';
import { typography } from './typography';

const excuses = [...typography, ...shorthand, ...amounts, ...setting];

export const isExcused: Excuse = (link, subject) => excuses.some((excuse) => excuse(link, subject));
