package dev.candor.model.api;

import dev.candor.model.text.Coded;

/** How a federation's router chooses among the clusters that could run a job. */
public enum RoutingPolicy implements Coded {
  SOONEST_START,
  WEIGHTED,
  PRIORITY,
  LEAST_LOADED,
  HASH
}
