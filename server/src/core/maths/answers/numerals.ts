// Numbers as other languages write them.

/** Arabic, Persian, the scripts of India, and Thai. */
const OTHER_DIGIT = /(?=\p{Nd})[\u0660-\u0E59]/gu;
const INDIC = { start: 0x900, end: 0xe00, zero: 6 };
const ONE_NUMERAL = /^([^\d([]*)(\d+(?:(?:[.,\s]|\{,\}|\\,)\d+)+)([^\d]*(?:10\^\S+|\^\{?\d\}?)?\D*)$/;
const WITH_DECIMAL_COMMA = /^(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d+)?$/;
/** "1,250" and "1.250" are numbers under both conventions. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** Common words of the languages that write a decimal comma. */
const COMMA_LANGUAGE =
  /\p{Script=Cyrillic}{4}|(?<![\p{L}\\])(?:und|wie|ist|eine?|combien|est|une|quel(?:le)?|cu[aá]nt[oa]s?|cuál|una|quant[oaie]s?|uma|hoeveel|het|berapa|yang|kaç|ile|jest|hur|bao nhiêu)(?!\p{L})/iu;

/** Each digit keeps its place in the text. */
export function withLatinDigits(text: string): string {
  return text.replace(OTHER_DIGIT, (digit) => {
    const code = digit.charCodeAt(0);
    return String((code % 16) - (code >= INDIC.start && code < INDIC.end ? INDIC.zero : 0));
  });
}

/** "12,5 m" as "12.5 m", and "1.234,56" as "1234.56". Null if the text cannot be read with a decimal comma. */
export function withDecimalPoint(text: string, problem: string): string | null {
  const [, before = '', written = '', after = ''] = ONE_NUMERAL.exec(withLatinDigits(text)) ?? [];
  const numeral = written.replace('{,}', ',').replace(/\s|\\,/g, ' ');
  if (!WITH_DECIMAL_COMMA.test(numeral) || (AMBIGUOUS.test(numeral) && !COMMA_LANGUAGE.test(problem)))
    return null;
  return before + numeral.replace(/[. ]/g, '').replace(',', '.') + after;
}

/** Whether its one number has a value under both conventions. */
export function isAmbiguous(text: string): boolean {
  return AMBIGUOUS.test(ONE_NUMERAL.exec(text)?.[2] ?? '');
}
