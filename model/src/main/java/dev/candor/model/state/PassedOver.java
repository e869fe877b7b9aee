package dev.candor.model.state;

import dev.candor.model.attempt.Missing;

/** A node that the tasks of one group of a job go to no more. */
public record PassedOver(int group, String node, Missing missing) {}
