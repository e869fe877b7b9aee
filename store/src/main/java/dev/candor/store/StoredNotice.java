package dev.candor.store;

/**
 * A notice on its way to one destination. The first three parts name it.
 *
 * @param content JSON
 */
public record StoredNotice(
    long job, String kind, String destination, long queuedAt, String content) {}
