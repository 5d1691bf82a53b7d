import type { GroupCredit } from '../../protocol/credit';
import { counted } from '../../protocol/figures';

export function isMixed({ right, count }: GroupCredit): boolean {
  return right > 0 && right < count;
}

export function totalsText(groups: readonly GroupCredit[]): string {
  const runs = groups.reduce((sum, group) => sum + group.count + group.unknown, 0);
  const unknown = groups.reduce((sum, group) => sum + group.unknown, 0);
  const mixed = groups.filter(isMixed).length;
  const forks = groups.flatMap(({ fork }) => fork ?? []);
  const clear = forks.filter(({ isClear }) => isClear).length;
  return [
    `${counted(runs, 'run')} of ${counted(groups.length, 'problem')}.`,
    unknown > 0 && `${counted(unknown, 'run has', 'runs have')} no known outcome.`,
    unknown === runs && 'Credit needs reference answers or grades.',
    runs === groups.length && 'Credit needs several samples of each problem.',
    mixed > 0 &&
      `Right and wrong runs in ${counted(mixed, 'problem')}; a fork in ${forks.length}, beyond chance in ${clear}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
