/** How fast {@code candor simulate} places tasks, on the workload of the YARN harness. */
@NullMarked
package dev.candor.bench.placement;

import org.jspecify.annotations.NullMarked;
