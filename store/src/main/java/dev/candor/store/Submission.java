package dev.candor.store;

import java.util.List;

/**
 * The jobs that a user submitted under an idempotency key.
 *
 * @param digest of the request's body
 */
public record Submission(String user, String key, String digest, List<Long> jobs) {}
