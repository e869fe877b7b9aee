package dev.candor.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * An order to stop an attempt. Its node reports this termination, unless another cause came first.
 *
 * @param beneficiary set exactly when the termination is a displacement
 */
public record Stop(Termination termination, String message, @Nullable Beneficiary beneficiary) {}
