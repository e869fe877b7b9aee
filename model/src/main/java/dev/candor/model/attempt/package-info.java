/** Attempts: each run of a task, and how it ended. */
@NullMarked
package dev.candor.model.attempt;

import org.jspecify.annotations.NullMarked;
