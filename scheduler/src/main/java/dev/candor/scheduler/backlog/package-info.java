/** The waiting jobs, grouped by what they ask for, and what each group waits for. */
@NullMarked
package dev.candor.scheduler.backlog;

import org.jspecify.annotations.NullMarked;
