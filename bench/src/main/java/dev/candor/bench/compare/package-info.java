/** Candor and its peers on one node, measured back to back in the same way. */
@NullMarked
package dev.candor.bench.compare;

import org.jspecify.annotations.NullMarked;
