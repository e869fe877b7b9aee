package dev.candor.model.attempt;

import dev.candor.model.resource.ResourceSeconds;

/**
 * The price of one displaced attempt. The amounts taken are the attempt's resources.
 *
 * @param lost those amounts times the time since it started or last saved a checkpoint
 */
public record Receipt(Beneficiary beneficiary, long ranMillis, ResourceSeconds lost) {}
