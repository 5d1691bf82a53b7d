// Quick guesses at whether text holds traces, made before a server or a model is loaded for it.

export const TRACE_DOCUMENT_NAME = /\.(?:trace|cot|trace\.md)$/i;

const SNIFFED_LENGTH = 200_000;

const THINKING_TAG = /<\/?think(?:ing)?>|<\|channel\|>analysis/;
const PROBLEM_LABEL = /^[#* ]{0,8}(?:problem|question|q)\**:/im;
const ANSWER_STATEMENT =
  /^[#* ]{0,8}(?:final )?answer\**:|\bthe (?:final )?answer is\b|\\boxed\{|^#### -?\d/im;
const SECOND_STEP = /^[#* ]{0,8}(?:step 2\b|2[.)] )/im;
const AGENT_LOOP = /^Thought(?: \d+)?:[^]{1,2000}?^Action(?: \d+)?:/m;
const CALCULATION = /[\d)}] ?= ?\\?\$?-?\d/;
const PROSE_LINE = /^(?:[#*\d.) ]{0,8})[A-Z][a-z]*:?,?(?: [a-z\d]+){3}/m;
/** Of a first line. Prose and LaTeX may also end in a brace or a semicolon, or start with "from". */
const SOURCE_CODE =
  /^\s*(?:(?:def|function|class) \w+ ?[(:{]|(?:const|let|var) \w+ ?[=:]|import [\w{*]|from [\w.]+ import |[^\\$]*\) ?[;{]\r?$)/;
const OPENS_AS_PROSE = /^(?:[#*\d.) ]{0,8}\p{Lu}|(?:problem|question|q):|<think)/u;

/** Whether pasted text reads as a model's reasoning. It takes two signs, or one that nothing else has. */
export function looksLikeReasoning(text: string): boolean {
  const head = text.slice(0, SNIFFED_LENGTH);
  const [firstLine = ''] = head.trimStart().split('\n', 1);
  if (looksLikeJson(head) || (SOURCE_CODE.test(firstLine) && !OPENS_AS_PROSE.test(firstLine))) return false;
  if (THINKING_TAG.test(head) || AGENT_LOOP.test(head)) return true;
  const calculates = CALCULATION.test(head) && PROSE_LINE.test(head);
  const signs = [PROBLEM_LABEL, ANSWER_STATEMENT, SECOND_STEP].map((sign) => sign.test(head));
  return [...signs, calculates].filter(Boolean).length >= 2;
}

export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\[\s*){0,2}\{\s*"/.test(text);
}

function fieldNamed(names: string): RegExp {
  return new RegExp(
    `"(?:${names})"\\s*:\\s*["[{]|^(?:.{0,500}[,;\\t])?"?(?:${names})"?(?:[,;\\t]|\\r?$)`,
    'im',
  );
}

const PROMPT_FIELD = fieldNamed('problem|question|prompt|query|instruction|input');
const REPLY_FIELD = fieldNamed(
  'steps|(?:model_)?(?:response|completion|generation|solution)s?|cot|chain_of_thought|rationale|prediction',
);
const PLAIN_OUTPUT_FIELD = fieldNamed('(?:model_)?outputs?|answer');
const REASONING_FIELD = fieldNamed('reasoning(?:_content|_details)?|thinking|filtered_resps');
const MODEL_TURN = /"(?:role|from)"\s*:\s*"(?:assistant|model|gpt)"|"promptfoo|"evalId"|"eval"\s*:\s*\{/;
const AGENT_LOG =
  /"(?:ATIF-v|gen_ai\.|openinference|ai\.prompt|(?:parentUuid|leafUuid|session_meta|thread\.started|GENERATION|tool_calls?|tool_call_id|agent_info|traj|trajectory)")/;

/** Whether JSON or a table has the fields of a model's log, unlike a project's settings. */
export function looksLikeRecords(text: string): boolean {
  const head = text.slice(0, SNIFFED_LENGTH);
  if (/"\$schema"\s*:/.test(head)) return false;
  if ([MODEL_TURN, AGENT_LOG, REASONING_FIELD, THINKING_TAG].some((sign) => sign.test(head))) return true;
  if (!PROMPT_FIELD.test(head)) return false;
  return REPLY_FIELD.test(head) || (PLAIN_OUTPUT_FIELD.test(head) && CALCULATION.test(head));
}
