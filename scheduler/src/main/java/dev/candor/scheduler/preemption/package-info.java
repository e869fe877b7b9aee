/** Choosing, under the configured rules, which running tasks make room for a waiting one. */
@NullMarked
package dev.candor.scheduler.preemption;

import org.jspecify.annotations.NullMarked;
