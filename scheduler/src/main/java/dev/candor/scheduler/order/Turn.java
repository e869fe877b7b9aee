package dev.candor.scheduler.order;

import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;

/** The job that speaks for its shape. */
public record Turn(Shape shape, ActiveJob job) {}
