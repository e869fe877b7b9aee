/** Live jobs, their tasks and attempts, and how each moves from state to state. */
@NullMarked
package dev.candor.scheduler.jobs;

import org.jspecify.annotations.NullMarked;
