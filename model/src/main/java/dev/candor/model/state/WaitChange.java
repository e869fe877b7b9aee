package dev.candor.model.state;

import dev.candor.model.job.WaitReason;

/** From a moment on, so many more or fewer of a user's jobs in a queue wait for a reason. */
public record WaitChange(String queue, String user, WaitReason reason, long at, int jobs) {}
