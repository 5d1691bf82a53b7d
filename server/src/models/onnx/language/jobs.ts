import type { ChatMessage, ChatReply } from '../../../protocol/chat';
import type { StepScore } from '../../../core/verdict/scorer';
import type { ConvertOptions } from '../convert/convert';
import type { ModelManifest } from '../convert/manifest';
import type { Activations, Segment } from '../activations';
import type { StepsToScore } from '../recipes';

export interface GenerationRequest {
  readonly messages: readonly ChatMessage[];
  readonly maxTokens: number;
  /** 0, the default, always takes the likeliest token. */
  readonly temperature?: number;
  readonly seed?: number;
  /** The reply ends before the first of these. */
  readonly stop?: readonly string[];
  readonly wantsProbabilities?: boolean;
}

/** What a language-model process can be asked, what it reports on the way, and what it ends with. */
export interface Jobs {
  convert: {
    input: { readonly source: string; readonly options: Omit<ConvertOptions, 'signal' | 'onProgress'> };
    news: number;
    result: ModelManifest;
  };
  read: { input: readonly Segment[]; news: Activations; result: null };
  score: { input: StepsToScore; news: StepScore; result: null };
  generate: { input: GenerationRequest; news: string; result: ChatReply };
}

export interface JobListener<Kind extends keyof Jobs> {
  readonly signal?: AbortSignal;
  readonly onNews: (news: Jobs[Kind]['news']) => void;
}

export interface JobRequest<Kind extends keyof Jobs = keyof Jobs> {
  readonly kind: Kind;
  readonly input: Jobs[Kind]['input'];
  /** The converted model. A process only ever gets one. */
  readonly folder: string;
  readonly threads: number;
}

export type ToProcess = JobRequest | 'cancel';

export type FromProcess<Kind extends keyof Jobs = keyof Jobs> =
  | { readonly news: Jobs[Kind]['news'] }
  | { readonly result: Jobs[Kind]['result'] }
  | { readonly failure: Pick<NodeJS.ErrnoException, 'message' | 'code' | 'path'> };

/** The `code` of the error for a prompt that leaves no room for a reply. */
export const PROMPT_TOO_LONG = 'PROMPT_TOO_LONG';
