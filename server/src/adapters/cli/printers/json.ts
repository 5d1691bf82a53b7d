import type { Printer } from './printer';

/** JSON allows these raw, but they steer terminals or end a line for some line readers. */
const UNSAFE_RAW = /[\u007f-\u009f\u2028\u2029]/g;

export const jsonPrinter: Printer = {
  begin: (header) => `${toJson(header).slice(0, -1)},"traces":[`,
  trace: (trace, index) => `${index === 0 ? '' : ','}\n${toJson(trace)}`,
  end: (problems, closing) => `\n],${toJson({ problems, ...closing }).slice(1)}\n`,
};

export const jsonLinesPrinter: Printer = {
  begin: () => '',
  trace: (trace) => `${toJson(trace)}\n`,
  end: () => '',
};

export function toJson(value: unknown): string {
  return JSON.stringify(value).replace(
    UNSAFE_RAW,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
