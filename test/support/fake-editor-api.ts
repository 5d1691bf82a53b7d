import type { chatWithEditorModel } from '../../client/src/models/editor-models';

/** As much of `vscode.lm` as we use, with one model from the vendor "fake". A word counts as a token. */
export function fakeEditorApi(id: string, reply: () => string) {
  const wordsOf = (text: string) => text.match(/\S+\s*/g) ?? [];
  const model = {
    vendor: 'fake',
    id,
    sendRequest: async () => ({ text: ReadableStream.from(wordsOf(reply())) }),
    countTokens: async (text: string) => wordsOf(text).length,
  };
  return {
    lm: { selectChatModels: async () => [model] },
    LanguageModelChatMessage: {
      User: (content: string) => ({ content }),
      Assistant: (content: string) => ({ content }),
    },
  } as unknown as Parameters<typeof chatWithEditorModel>[0];
}
