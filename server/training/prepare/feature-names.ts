/** Which views of which columns the model is offered, besides each column itself. */
const VIEWS: readonly (readonly [RegExp, string])[] = [
  [/^layout\.length$/, 'previous next before after share shareBefore ofPeak mean'],
  [
    /^(?:number\.(?:fresh|unexplained|freshUsedLater)|new(?:Maths|Words|Pairs)\.fresh|notation\.equals)$/,
    'previous next before after share shareBefore ofPeak mean',
  ],
  [
    /^(?:number\.(?:freshResults|freshInProse|freshOperands|firstUsedGivens|freshDecimals)|newMaths\.takenUp)$/,
    'before after share',
  ],
  [/^notation\.(?:maths|mathsShare|variables|words)$/, 'next ofPeak mean'],
  [
    /^notation\.(?:boxed|approximation|inequality|ellipsis)$|^new(?:Maths|Words|Pairs)\.problemCovered$/,
    'before after',
  ],
  [/^new(?:Words|Pairs)\.(?:freshShare|previousShare|problemShare)$/, 'next mean'],
  [/\.unverified(?:Equals)?$/, 'before after share ofPeak mean'],
  [/^notation\.verifiedShare$/, 'next mean'],
  [/^use\./, 'share mean'],
  [/^cue\.(?:trouble|impasse|contrast|settle|hedge|assume|skip|shortcut|check|answer)$/, 'next before after'],
  [/^cue\.(?:muse|must|infer|imply|because|plan|negation|trial|authority|extreme|able|cases)$/, 'mean'],
  [/^check\.(?:error|warning|info|corrected|signal:.*)$/, 'next before after'],
];

export function featureNames(columns: Iterable<string>): string[] {
  return [...columns].sort().flatMap((column) => {
    const views = VIEWS.find(([pattern]) => pattern.test(column))?.[1].split(' ') ?? [];
    return [column, ...views.map((view) => `${column}@${view}`)];
  });
}
