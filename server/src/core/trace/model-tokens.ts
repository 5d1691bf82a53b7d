// How each family of models marks the parts of its output, as sources of regular expressions.

/** With a vendor's prefix or suffix, as in `seed:think`, `ifm|think_fast` and `longcat_think`. */
const NAME = String.raw`(?:[a-z]{1,12}[:|_])?think(?:_fast(?:er)?|:\w{1,20})?|(?:thinking|thought)(?:_process)?|reasoning|scratchpad`;

const CLOSERS = `<|end_of_thought|> <|END_THINKING|> <|close|>think<|sep|> <|inner_suffix|> [/THINK] ◁/think▷
  <channel|> <unused95> <|START_RESPONSE|> <|open|>response<|sep|>`;
const TURN_ENDS = `<|im_end|> <|endoftext|> <|end_of_text|> <|eot_id|> <|eom_id|> <|eot|> <|end|>
  <|return|> <｜end▁of▁sentence｜> <end_of_turn> <turn|> <|END_OF_TURN_TOKEN|> <|end_of_turn|> <|end_of_msg|>
  <|assistant_end|> <|role_end|> <seed:eos> [|endofturn|] [e~[`;
const HOLDERS = `<|begin_of_solution|> <|end_of_solution|> <|START_TEXT|> <|END_TEXT|> <|END_RESPONSE|>
  <|close|>response<|sep|> <|close|>message<|sep|> <|assistant|>`;
const TEXT_ENDS = '<eos> <eoa> <pad> <|pad|> <|user|> <|observation|>';

export const OPENS_THINKING = [
  `<(?:${NAME})>`,
  anyOf('<|begin_of_thought|> <|START_THINKING|> <|open|>think<|sep|> <|inner_prefix|> [THINK] ◁think▷'),
  // Gemma. Its template may supply the token, and leave the channel's name to the model.
  String.raw`(?:<\|channel>|<unused94>)(?:thought\b)?|^thought\n(?=[^]*<channel\|>)`,
  // Granite and Apriel use plain words, which count only as a pair.
  String.raw`^\s*Here(?: is|'s) my thought process:(?=[^]*Here(?: is|'s) my response:)`,
  String.raw`^\s*Here are my reasoning steps:(?=[^]*\[BEGIN FINAL RESPONSE\])`,
].join('|');

/** A marker that opens the reply ends the thinking too. */
export const CLOSES_THINKING = [
  `</(?:${NAME})>`,
  anyOf(CLOSERS),
  String.raw`\[BEGIN FINAL RESPONSE\]`,
  String.raw`Here(?: is|'s) (?=my response:)(?<=my thought process:(?:(?!my response:)[^])*)my response:`,
].join('|');

export const ENDS_TURN = anyOf(TURN_ENDS);

export const STARTS_USERS_TURN = [
  anyOf('<|user|> <｜User｜> <|USER_TOKEN|> [INST]'),
  `(?:${anyOf('<|im_start|> <start_of_turn> <|turn> <|start_header_id|>')})user`,
].join('|');

/** What holds the reply or ends it, and Seed's count of the tokens that it has spent. */
export const SAYS_NOTHING = [
  ENDS_TURN,
  anyOf(HOLDERS),
  String.raw`\[END FINAL RESPONSE\]`,
  String.raw`<\|start_header_id\|>assistant<\|end_header_id\|>`,
  '<seed:cot_budget_reflect>[^<]{0,500}</seed:cot_budget_reflect>',
  String.raw`<response>(?<=</think>\s{0,9}<response>)|</response>(?=\s*$)(?<=</think>\s{0,9}<response>[^]*)`,
  String.raw`<\|\w{0,12}(?:end_?of_?(?:turn|text|message|sequence)|eos)\|>`,
  // These mean other things within a text, as HTML's `</s>` does, so only the end of one counts.
  String.raw`(?:</s>(?<!<s>[^<]{1,200}</s>)|${anyOf(TEXT_ENDS)})(?=\s*(?:$|<[^<>\s]{1,30}>))`,
].join('|');

/** As models write them between their thinking and their reply. */
export const WRITTEN_CLOSERS: readonly string[] = [
  ...`${CLOSERS} </think> </thinking> </thought> </reasoning> </seed:think> </mm:think> </longcat_think>
    </ifm|think> </ifm|think_fast> </ifm|think_faster> </thinking_process> </thought_process>
    <|END_THINKING|><|START_RESPONSE|> <|END_THINKING|><|START_TEXT|>
    <|close|>think<|sep|><|open|>response<|sep|>`.split(/\s+/),
  '[BEGIN FINAL RESPONSE]',
  'Here is my response:',
  "Here's my response:",
];

/** As models write them after their reply. */
export const WRITTEN_ENDS: readonly string[] = [
  ...`${TURN_ENDS} ${HOLDERS} ${TEXT_ENDS} </s> </response> <|END_RESPONSE|><|END_OF_TURN_TOKEN|>
    <|END_TEXT|><|END_OF_TURN_TOKEN|> <|close|>response<|sep|><|end_of_msg|>
    <|close|>response<|sep|><|close|>message<|sep|>
    <|close|>response<|sep|><|close|>message<|sep|><|end_of_msg|>`.split(/\s+/),
  '[END FINAL RESPONSE]',
  '[END FINAL RESPONSE]<|end|>',
  '[END FINAL RESPONSE] <|end|>',
];

function anyOf(tokens: string): string {
  return tokens
    .split(/\s+/)
    .map((token) => token.replace(/[|[\]]/g, '\\$&'))
    .join('|');
}
