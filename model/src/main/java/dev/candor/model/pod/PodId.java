package dev.candor.model.pod;

/**
 * The pod in which an attempt ran.
 *
 * @param name with its namespace, as in {@code lab/train-0}
 * @param uid or its beginning, since a name may be used again
 */
public record PodId(String name, String uid) {}
