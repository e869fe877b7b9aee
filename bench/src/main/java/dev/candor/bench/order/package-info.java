/** The default order against EASY backfilling, on workload logs. */
@NullMarked
package dev.candor.bench.order;

import org.jspecify.annotations.NullMarked;
