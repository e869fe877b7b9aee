package dev.candor.model.attempt;

import dev.candor.model.config.PreemptionRule;

/** The job that an attempt is displaced for, and the rule that allows it. */
public record Beneficiary(long job, String user, String queue, PreemptionRule rule) {}
