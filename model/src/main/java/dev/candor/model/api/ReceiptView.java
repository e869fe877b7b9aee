package dev.candor.model.api;

import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;

/** One displaced attempt: who lost, who gained, under which rule, and at what price. */
public record ReceiptView(
    Instant at,
    String job,
    int task,
    int attempt,
    String user,
    String queue,
    String node,
    Termination termination,
    String forJob,
    String forUser,
    String forQueue,
    PreemptionRule rule,
    double ranSeconds,
    Resources taken,
    ResourceSeconds lost) {}
