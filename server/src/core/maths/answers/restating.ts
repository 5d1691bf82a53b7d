// A sentence that answers a short question mostly repeats it.

const FILLERS = new Set(
  'a an the is are was were be it its of in on at to by for as that this what which who whom where when how much many do does did has have there located called named answer equals'.split(
    ' ',
  ),
);

export function contentWords(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{M}\d]+/gu) ?? [];
  return words.filter((word) => !FILLERS.has(word)).map((word) => word.replace(/(?<=...)s$/, ''));
}

/** Whether at least two in three of the sentence's words are among the question's. */
export function sharesWords(sentence: string, question: ReadonlySet<string>): boolean {
  const words = contentWords(sentence);
  return words.length > 0 && 3 * words.filter((word) => question.has(word)).length >= 2 * words.length;
}

/** Whether the sentence says the answer and, besides that, only what the problem said. */
export function restatesWith(answer: string, sentence: string, problem: string): boolean {
  const [asked, wanted] = [new Set(contentWords(problem)), contentWords(answer)];
  const added = contentWords(sentence).filter((word) => !asked.has(word) || wanted.includes(word));
  return wanted.some((word) => !asked.has(word)) && added.join() === wanted.join();
}
