package dev.candor.federation.store;

import java.util.List;

/**
 * A home with jobs that have neither been moved, nor been reported to have ended.
 *
 * @param jobs their numbers, in order
 */
public record Unfinished(String ticket, List<Long> needs, List<Long> jobs) {}
