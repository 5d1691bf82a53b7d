import type { Checkable } from '../../trace/trace';
import { bareName, wordsOfName } from './made-calls';

const LOOKS_OR_RECKONS = new Set(
  'get list find search read lookup query fetch check view show describe calculate think retrieve grep glob ls'.split(
    ' ',
  ),
);

/** The config goes before the tool's declaration, and that before the guess from its name's first word. */
export function isReadOnly(name: string, { toolSettings = {}, tools }: Checkable): boolean {
  const configured = [name, bareName(name)].find((each) => Object.hasOwn(toolSettings, each));
  const declared = tools?.find((tool) => bareName(tool.name) === bareName(name))?.isReadOnly;
  return (
    (configured === undefined ? declared : toolSettings[configured]?.readOnly) ??
    LOOKS_OR_RECKONS.has(wordsOfName(name)[0] ?? '')
  );
}
