/** One real server under a large simulated cluster and a deep backlog. */
@NullMarked
package dev.candor.bench.scale;

import org.jspecify.annotations.NullMarked;
