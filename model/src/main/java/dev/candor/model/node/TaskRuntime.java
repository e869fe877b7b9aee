package dev.candor.model.node;

/** What runs a task, and so which nodes can. */
public enum TaskRuntime {
  PROCESS,
  CONTAINER,
  POD
}
