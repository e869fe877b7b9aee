package dev.candor.store;

import org.jspecify.annotations.Nullable;

/**
 * Which receipts to list or add up. The queue and the user each match either side.
 *
 * @param since inclusive
 * @param until exclusive
 * @param queue includes the queues beneath it
 */
public record ReceiptFilter(
    @Nullable Long since, @Nullable Long until, @Nullable String queue, @Nullable String user) {}
