/** The tree of queues, and what each queue and user holds and may hold. */
@NullMarked
package dev.candor.scheduler.queues;

import org.jspecify.annotations.NullMarked;
