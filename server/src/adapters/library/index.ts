export { Engine, type EngineOptions, type Runs, type TextFix } from './engine';
export { readLabels, saveLabels } from '../../workspace/labels/label-file';
export { exportRecords } from '../../workspace/export-records';
export { dismiss, restore, type Dismissal } from '../../workspace/dismissals';
export { ChatError } from '../../protocol/chat';
export { openAiBackend, type OpenAiOptions } from '../../models/chat/openai-backend';
export { listModels } from '../../models/chat/served-models';
export { testConnection } from './endpoints';
export { LocalModels, type ModelOptions } from '../../models/catalog/local-models';
export type { Precision } from '../../models/onnx/convert/describe';
export { convertInSubprocess as convertModel, LanguageModelClient } from '../../models/onnx/language/client';
export type { ConvertOptions } from '../../models/onnx/convert/convert';
export type { GenerationRequest } from '../../models/onnx/language/generate';
export type { Activations } from '../../models/onnx/activations';
export { vllmScorer, type VllmOptions } from '../../models/scorers/vllm';

export type * from '../../protocol/chat';
export type {
  ModelDetails,
  ModelList,
  ModelProgress,
  StoredModel,
  SuggestedModel,
  UnfinishedModel,
} from '../../protocol/models';
export type * from '../../protocol/critique';
export type { ConnectionTest, Endpoint, ServedModel } from '../../protocol/endpoints';
export type { Critic, CriticOptions, CritiqueOptions } from './critic';
export type { TraceTarget } from '../../analysis/target';
export type { FieldMap } from '../../formats/field-map';
export type * from '../../protocol/report';
export type { Scorer, ScorerInput, StepListener, StepScore, TraceScores } from '../../core/verdict/scorer';
export type {
  LabelChange,
  LabelFormat,
  Labeller,
  LabelSource,
  SavedLabel,
  TraceText,
} from '../../protocol/labels';
export type { CalibrationResult, ConfidenceMeasures, Evaluation, Measures } from '../../protocol/trust';
export type { LabelOptions } from '../../features/labels/labelled-batches';
export type { ExportItem, Labels } from '../../features/labels/labels';
export type { FileFix, FileFixOptions } from '../../features/fix/fix-file';
export type { FixOptions } from '../../features/fix/fix-records';
export type { DocumentOptions, OpenDocument } from '../../analysis/open-document';
export type { RuleLevel } from '../../core/verdict/policy';
export type { CheckOptions } from '../../analysis/job';
export type * from '../../protocol/comparison';
export type * from '../../protocol/faults';
export type * from '../../protocol/gates';
export type * from '../../protocol/ranking';
export type * from '../../protocol/runs';
export type { Gate } from '../../core/gates/gate';
export type { Files, RunFile } from '../../analysis/input';
export type { RunOptions } from '../../analysis/runs/read-run';
export type { CompareOptions } from '../../features/compare/compare';
export type { FaultOptions } from '../../features/faults/find-faults';
export type { ExportedPicks } from '../../features/rank/export-picks';
export type { RankOptions } from '../../features/rank/rank-files';
export type * from '../../protocol/audit';
export type * from '../../protocol/credit';
export type * from '../../protocol/rollouts';
export type * from '../../protocol/prompts';
export type { ImproveOptions } from '../../features/prompts/improve';
export type { Prompts } from '../../features/prompts/prompts';
export type { TryOptions } from '../../features/prompts/try-prompt';
export type { AuditOptions } from '../../features/audit/audit';
export type { Credit } from '../../features/credit/credit';
export type { FileRolloutOptions, RolloutOptions, Rollouts } from '../../features/rollouts/rollouts';
