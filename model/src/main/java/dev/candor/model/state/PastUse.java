package dev.candor.model.state;

/**
 * The decayed mean of a dominant share, as of {@code at}.
 *
 * @param user empty for the queue as a whole
 */
public record PastUse(String queue, String user, double share, long at) {}
