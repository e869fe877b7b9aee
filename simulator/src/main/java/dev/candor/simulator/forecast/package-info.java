/** When jobs will start, and what would help: the real scheduler, played forward on a copy. */
@NullMarked
package dev.candor.simulator.forecast;

import org.jspecify.annotations.NullMarked;
