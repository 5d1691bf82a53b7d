export const INTEGER = String.raw`(?:[1-9]\d{0,2}(?:,\d{3}){1,2}|[1-9]\d{0,8})(?!\d|[.,]\d)`;
export const OPENS_CLAUSE = String.raw`(?=[1-9])(?<=(?:^|\n|(?<![<>!])= ?|[.:;!?] |[a-z], |(?:^|\s)\(|(?:^|\n)\s{0,8}[-*] |\b(?:since|because|as|that|so|but|thus|hence|therefore|however|now|indeed|number|and(?<![\d$)],? and)) )(?:\*\*|\$|\\\( ?)?)`;
/** A number that is the whole subject of its clause, unlike the 3 in "n + 3 is prime" or "the exponent of 3 is even". */
export const SUBJECT = String.raw`${OPENS_CLAUSE}(?<n>${INTEGER})`;
/** What may follow a statement that was read whole. */
export const ENDS = String.raw`(?=(?:\$|\*\*| ?\\\))?(?:\.(?![\d.])|[;:)\n]|,(?! ?\$?\d| (?:and|or) \$?\d)|$| (?:and(?! \$?\d| its)|so|but|because|since|as|then|we|it)\b| \((?![\d a-z]{1,3}[-+*)])))`;
export const LIST = String.raw`(?<list>[1-9]\d{0,8}(?:(?:,~(?:and~)?|~and~|,\$ (?:and )?\$)[1-9]\d{0,8}){1,80})`;
export const LIST_ENDS = String.raw`(?=(?: ?\\\})?\$?(?:\.(?![\d.])|\n|$| ?\\\)\.| ?\\\]))`;

/** The value of text that matches `INTEGER`. */
export function integer(text = ''): number {
  return Number(text.replaceAll(',', ''));
}

/** The values of text that matches `LIST`. */
export function listed(text = ''): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}
