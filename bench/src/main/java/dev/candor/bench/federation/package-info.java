/** Routing policies on uneven clusters, and what a router adds to a request. */
@NullMarked
package dev.candor.bench.federation;

import org.jspecify.annotations.NullMarked;
