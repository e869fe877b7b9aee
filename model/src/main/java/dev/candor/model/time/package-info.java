/** Steady time, and what a wall clock calls its moments. */
@NullMarked
package dev.candor.model.time;

import org.jspecify.annotations.NullMarked;
