import type { Checkable } from '../../trace/trace';
import { bareName, declarationOf, wordsOfName } from './made-calls';

const setOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** These are verbs even after a service's name, as in `slack_list_channels` and `web_search`. */
const LOOKS = setOf('get list find search read lookup query fetch describe retrieve');
const LOOKS_OR_RECKONS = setOf('check view show inspect count calculate calculator think grep glob ls');
const CHANGES =
  setOf(`add append apply archive book cancel clear create delete edit insert mark modify move post remove
  rename replace reset save send set share submit update upload write`);
const CHECKS_IN = /^check (?:in|out)\b/;

/** The config goes before the tool's declaration, and that before the guess from its name. */
export function isReadOnly(
  name: string,
  { toolSettings = {}, tools }: Pick<Checkable, 'toolSettings' | 'tools'>,
): boolean {
  const configured = [name, bareName(name)].find((each) => Object.hasOwn(toolSettings, each));
  const known =
    configured === undefined ? declarationOf(name, tools)?.isReadOnly : toolSettings[configured]?.readOnly;
  return known ?? soundsReadOnly(wordsOfName(name));
}

function soundsReadOnly(words: readonly string[]): boolean {
  const [first = '', second = ''] = words;
  if (!LOOKS.has(first) && !LOOKS_OR_RECKONS.has(first))
    return LOOKS.has(second) && !words.some((word) => CHANGES.has(word));
  const goesOnToChange = words.some(
    (word, at) => CHANGES.has(word) && /^(?:and|or|then)$/.test(words[at - 1] ?? ''),
  );
  return !goesOnToChange && !CHECKS_IN.test(words.join(' '));
}
