import type { FieldRole } from '../field-map';
import { plainName, type Value } from '../tree/value';

/** Likeliest first, in lower case without separators. */
export const NAMES = {
  problem: words(`problem question problemtext questiontext problemstatement query instruction userprompt
    userinput usermessage prompt input inputs inputtext prompttext originprompt user task q questions`),
  steps: words('steps reasoningsteps solutionsteps cotsteps modeloutputsolutionsteps'),
  thinking: words(`reasoningcontent thinking messagethinking reasoning thinkingcontent reasoningtrace
    chainofthought cot thought thoughts think rationale scratchpad trace`),
  response: words(`response output completion generation modelresponse modeloutput llmresponse llmoutput
    modelsolution generatedtext generatedsolution responsetext outputtext rawresponse rawoutput actualoutput
    messagecontent assistantresponse assistant reply responses outputs generations completions`),
  reference:
    words(`reference referenceanswer references groundtruth groundtruthanswer gtruthanswer correctanswer
    expectedanswer expectedoutput expected goldanswer gold target targets trueanswer gtanswer gt humananswer
    goldlabel answerkey ideal truth gts groundtruths goldenanswer goldenanswers goldanswers correctanswers
    referenceanswers expectedanswers acceptedanswers acceptableanswers possibleanswers correctoption
    correctchoice answerindex answeridx groundtruthanswers`),
  /** Further answers that are right. */
  aliases: words('answeraliases aliases alternativeanswers alternateanswers'),
  options: words('choices options answerchoices answeroptions endings'),
  /** The passages that the model saw. Beside these, `context` holds the ideal ones. */
  retrieved: words(`retrievedcontexts retrievalcontext retrievedcontext retrievalcontexts retrieveddocuments
    retrieveddocs retrievedpassages retrievedchunks sourcedocuments sourcenodes contexts`),
  context: words('context passages passage'),
  /** These count only where they hold prose. */
  documents: words('documents docs ctxs chunks searchresults evidence evidences sources document article'),
  /** The response, where the record has passages and no field of a likelier name. */
  fromPassages: words('result answer answers finalanswer data summary'),
  system: words('system systemprompt systemmessage instructions'),
  id: words(
    'id uid uuid uniqueid traceid sampleid exampleid questionid problemid taskid customid queryid qid idx',
  ),
  /** The model's answer. It is the whole response only where nothing better is. */
  prediction: words(
    'modelanswer llmanswer generatedanswer predictedanswer prediction predicted predict pred predictions predictedanswers',
  ),
  /** The reference beside a response, and otherwise the model's own. */
  answer: words('answer finalanswer answers'),
  /** Reasoning where there is no response. */
  solution: words('solution explanation'),
  model: words('model modelname generator modelid'),
  grade: words('finalanswercorrect iscorrect correct answercorrect'),
  finishReason: words('finishreason stopreason donereason'),
  /** Objects in which tools keep a record's input. These keys are matched exactly. */
  nesting: words(
    'doc item sample example input inputs vars question metadata meta reward_model ground_truth',
  ),
} as const;

/** Names such as `gpt4_response`, which count only where no field has a listed name. */
export const ENDINGS = {
  problem: /(?<!system)(?:question|problem|prompt)$/,
  thinking:
    /^(?!expected|reference|gold|target|ideal|human|judge|grader).*(?:reasoning|thinking|thought)(?:s|text|process|trace|steps)?$/,
  response:
    /^(?!expected|reference|gold|target|ideal|human|judge|grader).*(?:response|output|completion|generation)(?:text)?$/,
} as const;

export function roleOfName(name: string): FieldRole | undefined {
  return ROLES.get(plainName(name));
}

/** An object that has a problem and a response of its own, or a conversation. */
export function holdsTrace(value: Value): boolean {
  return holdsTraceNames(value.fields.map(({ path }) => path));
}

export function holdsTraceNames(keys: readonly string[]): boolean {
  const roles = new Set(keys.map(roleOfName));
  const responds =
    (roles.has('context') && keys.includes('result')) ||
    roles.has('response') ||
    roles.has('steps') ||
    roles.has('thinking');
  const asks = roles.has('problem') || keys.includes('request');
  return (responds && asks) || keys.includes('messages') || keys.includes('conversations');
}

function words(text: string): readonly string[] {
  return text.split(/\s+/);
}

const ROLES = new Map<string, FieldRole>([
  ...(
    ['problem', 'steps', 'thinking', 'response', 'reference', 'id', 'grade', 'context', 'system'] as const
  ).flatMap((role) => NAMES[role].map((name) => [name, role] as const)),
  ...[...NAMES.retrieved, ...NAMES.documents].map((name) => [name, 'context'] as const),
  ...[...NAMES.prediction, ...NAMES.solution, ...NAMES.answer].map((name) => [name, 'response'] as const),
]);
