import { anthropic } from './anthropic';
import type { Api } from './api';
import { gemini } from './gemini';
import { ollama } from './ollama';
import { openAiChat } from './openai-chat';
import { openAiResponses } from './openai-responses';

export const APIS: readonly Api[] = [openAiChat, openAiResponses, gemini, ollama, anthropic];
