/** Whose fault a failure was, and what follows for the job and the node. */
@NullMarked
package dev.candor.scheduler.verdict;

import org.jspecify.annotations.NullMarked;
