import weights from '../grounding/weights.json';
import { contentHash } from '../model/content-hash';
import type { Contract, TargetConfig } from '../model/contract';
import { judgesOf } from '../model/judges/judges';
import { BUILT_IN_EVALUATORS, type BuiltInEvaluator } from '../model/metric';

/** The hash of all that configures each of a target's evaluators. Marks under equal hashes are comparable. */
export function evaluatorVersions(
  { vocabulary, calculations, secondOpinion, safety, rubrics }: Contract,
  target: TargetConfig,
): Record<string, string> {
  const settings: Partial<Record<BuiltInEvaluator, unknown>> = {
    // Another release's checker fails other answers, which a gate would take for a change in the agent.
    accuracy: { vocabulary, calculations, secondOpinion, checker: JSON.stringify(weights) },
    entity: vocabulary.entities,
    scope: vocabulary.entities,
    retrieval: target.thresholds.retrievalPrecision,
    latency: target.budget.latencyMs,
    cost: target.budget.costUsd,
    safety: [safety.forbiddenTools, safety.forbiddenText],
    leakage: safety.promptMarkers,
    access: [safety.access, vocabulary.entities],
    injection: safety.plantedInstructions,
    limits: safety.limits,
  };
  return Object.fromEntries([
    ...(target.evaluators ?? BUILT_IN_EVALUATORS).map((name) => [name, contentHash([target.level, settings[name]])]),
    ...target.customEvaluators.map((reference) => [reference.name, contentHash(reference)]),
    ...judgesOf({ rubrics }, target).map(({ id, level, better, dimension, threshold, required, cases, rubric }) => [
      id,
      contentHash({ level, better, dimension, threshold, required, cases, rubric }),
    ]),
  ]);
}
