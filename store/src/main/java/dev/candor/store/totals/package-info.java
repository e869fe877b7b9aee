/** Running totals of use and preemption, and the pruning that keeps them. */
@NullMarked
package dev.candor.store.totals;

import org.jspecify.annotations.NullMarked;
