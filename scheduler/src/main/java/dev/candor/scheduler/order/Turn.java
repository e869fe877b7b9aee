package dev.candor.scheduler.order;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Shape;

/** The job that speaks for its shape. */
public record Turn(Shape shape, ActiveJob job) {}
