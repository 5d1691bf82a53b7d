export { Engine, type EngineOptions, type TextFix } from './service/engine';
export { ChatError } from './protocol/chat';
export { listModels, openAiBackend, testConnection, type OpenAiOptions } from './service/endpoints';

export type * from './protocol/chat';
export type * from './protocol/critique';
export type { ConnectionTest, Endpoint, ServedModel } from './protocol/endpoints';
export type { Critic, CriticOptions, CritiqueOptions, TraceTarget } from './service/critic';
export type { FieldMap } from './formats/field-map';
export type * from './protocol/report';
export type { Scorer, ScorerInput, StepScore, TraceScores } from './scorers/scorer';
export type { Evaluation } from './service/evaluate';
export type { FileFix } from './service/fix-file';
export type { DocumentOptions, OpenDocument } from './service/open-document';
export type { CheckOptions } from './service/options';
