/** Whose turn it is. */
@NullMarked
package dev.candor.scheduler.order;

import org.jspecify.annotations.NullMarked;
