/** Real servers and agents for a benchmark, and what they cost. */
@NullMarked
package dev.candor.bench.rig;

import org.jspecify.annotations.NullMarked;
