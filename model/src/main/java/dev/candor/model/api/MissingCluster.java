package dev.candor.model.api;

/**
 * A cluster whose part of a federation's list or report is not in it.
 *
 * @param message why not
 */
public record MissingCluster(String cluster, String message) {}
