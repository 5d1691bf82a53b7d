// The words that introduce an answer, in the languages that models most often answer in.

/** "Answer", with or without "final". Scripts that put spaces between words. */
const SPACED = `antwort endantwort antwoord svaret svar vastaus respuesta réponse resposta risposta răspunsul răspuns
  odpowiedź odpověď válasz cevap yanıt jawabannya jawaban jawapan sagot jibu đáp\\sán câu\\strả\\slời ответ відповідь отговор
  απάντηση الإجابة الاجابة الجواب پاسخ جواب תשובה התשובה उत्तर উত্তর సమాధానం జవాబు பதில் விடை 정답 답변 답`;
const UNSPACED = '答案 答え 回答 解答 正解 คำตอบ';
/** "Final" and "right", where they follow the noun. */
const QUALIFIERS = `finale? correcta correcte correta corretta akhir(?:nya)? yang\\s(?:benar|tepat) cuối\\scùng đúng النهائية
  الصحيحة النهائي الصحيح สุดท้าย ที่ถูกต้อง sahihi la\\smwisho`;
const SPACED_IS = 'ist lautet is är er on es est é è este to adalah ialah là ni είναι هي هو היא है হলো হল';
const UNSPACED_IS = '应该是 应为 应选 是 为 為 选 は 은 는 คือ';

const either = (words: string): string => `(?:${words.split(/\s+/).join('|')})`;
const NOUN = String.raw`(?:(?<![\p{L}\p{M}])${either(SPACED)}|${either(UNSPACED)})(?: ?${either(QUALIFIERS)})?`;

/** Such as "Antwort:", "**Réponse finale :**" and "【答案】". */
export const LABEL_ABROAD = new RegExp(
  String.raw`(?:${NOUN}|(?<!\p{L})答)(?:[*_ ]{0,3}[:：][*_]{0,2}|[】\]] ?[:：]?)|(?<=^#{1,4} .{0,20}|^\*\*.{0,20})${NOUN}\**$`,
  'gimu',
);

/** Such as "la respuesta es" and "答案是". */
export const PHRASE_ABROAD = new RegExp(
  String.raw`${NOUN}(?: ${either(SPACED_IS)}(?![\p{L}\p{M}])|${either(UNSPACED_IS)}| [—–])(?: ?[:：])?|(?:故|所以|因此)[，,]?选择?[:：]?(?= ?[A-J])`,
  'giu',
);

/** Far quicker than the patterns above, and true wherever they match. */
export const MAY_BE_LABELLED_ABROAD = new RegExp(`${either(SPACED)}|${either(UNSPACED)}|[答选]`, 'i');
