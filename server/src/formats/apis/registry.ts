import { anthropic } from './anthropic';
import type { Api } from './api';
import { bedrock } from './bedrock';
import { gemini } from './gemini';
import { geminiInteractions } from './gemini-interactions';
import { ollama } from './ollama';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';

export const APIS: readonly Api[] = [
  openAiChat,
  openAiResponses,
  gemini,
  geminiInteractions,
  bedrock,
  ollama,
  anthropic,
];
