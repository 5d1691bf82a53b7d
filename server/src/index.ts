export { Engine, type EngineOptions, type TextFix } from './service/engine';
export { readLabels, saveLabels } from './service/labels/store';
export { exportRecords } from './service/records/export-records';
export { dismiss, restore, type Dismissal } from './service/policy/dismissals';
export { ChatError } from './protocol/chat';
export { listModels, openAiBackend, testConnection, type OpenAiOptions } from './service/endpoints';
export { LocalModels, type ModelOptions, type Precision } from './service/models/local-models';
export { convertApart as convertModel, LanguageModelClient } from './runtime/language/client';
export type { ConvertOptions } from './runtime/convert/convert';
export type { GenerationRequest } from './runtime/language/jobs';
export type { Reading } from './runtime/language/reading';
export { vllmScorer, type VllmOptions } from './scorers/vllm';

export type * from './protocol/chat';
export type {
  ModelDetails,
  ModelList,
  ModelProgress,
  StoredModel,
  SuggestedModel,
  UnfinishedModel,
} from './protocol/models';
export type * from './protocol/critique';
export type { ConnectionTest, Endpoint, ServedModel } from './protocol/endpoints';
export type { Critic, CriticOptions, CritiqueOptions, TraceTarget } from './service/critic';
export type { FieldMap } from './formats/field-map';
export type * from './protocol/report';
export type { Scorer, ScorerInput, StepListener, StepScore, TraceScores } from './scorers/scorer';
export type {
  LabelChange,
  LabelFormat,
  Labeller,
  LabelSource,
  SavedLabel,
  TraceText,
} from './protocol/labels';
export type { CalibrationResult, ConfidenceMeasures, Evaluation, Measures } from './protocol/trust';
export type { LabelOptions } from './service/labels/labelled-batches';
export type { ExportItem, Labels } from './service/labels/labels';
export type { FileFix, FileFixOptions } from './service/fix-file';
export type { FixOptions } from './service/fix-records';
export type { DocumentOptions, OpenDocument } from './service/open-document';
export type { RuleLevel } from './service/policy/policy';
export type { CheckOptions } from './service/options';
export type * from './protocol/comparison';
export type * from './protocol/gates';
export type * from './protocol/ranking';
export type * from './protocol/runs';
export type { Gate } from './runs/gates/gate';
export type {
  CompareOptions,
  ExportedPicks,
  RankOptions,
  RunFile,
  RunOptions,
  Runs,
} from './service/runs/runs';
export type * from './protocol/audit';
export type * from './protocol/credit';
export type * from './protocol/rollouts';
export type { AuditOptions } from './service/audit';
export type { Credit } from './service/credit';
export type { FileRolloutOptions, RolloutOptions, Rollouts } from './service/rollouts';
