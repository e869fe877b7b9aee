package dev.candor.model.access;

import dev.candor.model.api.Problem;
import org.jspecify.annotations.Nullable;

/**
 * What a machine's daemon answers on its socket: a token for whoever has connected, or why not.
 * Exactly one is set.
 */
public record Voucher(@Nullable String token, @Nullable Problem problem) {}
