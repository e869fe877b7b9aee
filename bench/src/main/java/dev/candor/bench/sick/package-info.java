/** A month of a cluster with sick nodes and broken jobs, through the real scheduler. */
@NullMarked
package dev.candor.bench.sick;

import org.jspecify.annotations.NullMarked;
