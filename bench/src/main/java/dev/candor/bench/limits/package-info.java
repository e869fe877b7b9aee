/** One user at every limit, in a small heap. */
@NullMarked
package dev.candor.bench.limits;

import org.jspecify.annotations.NullMarked;
