package dev.candor.model.task;

import org.jspecify.annotations.Nullable;

/** Which tasks of a job wait, as a list such as 3,5-7. It is null if none does. */
public record WaitingTasks(@Nullable String tasks) {}
