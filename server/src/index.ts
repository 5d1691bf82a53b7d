export { Engine, type EngineOptions, type TextFix } from './service/engine';

export type { FieldMap } from './formats/field-map';
export type * from './protocol/report';
export type { Scorer, ScorerInput, StepScore, TraceScores } from './scorers/scorer';
export type { Evaluation } from './service/evaluate';
export type { FileFix } from './service/fix-file';
export type { DocumentOptions, OpenDocument } from './service/open-document';
export type { CheckOptions } from './service/options';
